package io.github.doca4j.internal.classfile;

import java.io.ByteArrayOutputStream;

/** A part of a class file, which may be a table that counts its entries. */
final class Bytes extends ByteArrayOutputStream {
    private int entries;

    Bytes u1(int value) {
        write(value);
        return this;
    }

    Bytes u2(int value) {
        return u1(value >> 8).u1(value);
    }

    Bytes u4(int value) {
        return u2(value >> 16).u2(value);
    }

    void setU2(int position, int value) {
        buf[position] = (byte) (value >> 8);
        buf[position + 1] = (byte) value;
    }

    Bytes append(Bytes other) {
        write(other.buf, 0, other.count);
        return this;
    }

    Bytes newEntry() {
        entries++;
        return this;
    }

    int entries() {
        return entries;
    }

    Bytes table(Bytes table) {
        return u2(table.entries).append(table);
    }

    Bytes attribute(int name, Bytes contents) {
        return u2(name).u4(contents.count).append(contents);
    }
}
