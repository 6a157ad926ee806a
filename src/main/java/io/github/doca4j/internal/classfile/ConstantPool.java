package io.github.doca4j.internal.classfile;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** The names that a class file refers to. Each method returns the index of its entry. */
final class ConstantPool {
    static final int FIELD = 9, METHOD = 10;
    private static final int UTF8 = 1, LONG = 5, CLASS = 7, STRING = 8, NAME_AND_TYPE = 12;

    final Bytes bytes = new Bytes();
    private final Map<String, Integer> texts = new HashMap<>();
    /** A hidden class can name itself only by the one entry that also declares it. */
    private final Map<String, Integer> types = new HashMap<>();

    int text(String value) {
        Integer index = texts.get(value);
        if (index == null) {
            try {
                new DataOutputStream(bytes.newEntry().u1(UTF8)).writeUTF(value);
            } catch (IOException tooLong) {
                throw new UncheckedIOException(tooLong);
            }
            index = bytes.entries();
            texts.put(value, index);
        }
        return index;
    }

    /** A long counts as two entries. */
    int number(long value) {
        int index = bytes.newEntry()
                .u1(LONG)
                .u4((int) (value >> Integer.SIZE))
                .u4((int) value)
                .entries();
        bytes.newEntry();
        return index;
    }

    int string(String value) {
        return add(STRING, text(value));
    }

    /** @param name as {@link Class#getName} gives it */
    int type(String name) {
        Integer index = types.get(name);
        if (index == null) {
            index = add(CLASS, text(name.replace('.', '/')));
            types.put(name, index);
        }
        return index;
    }

    int member(int tag, String owner, String name, String descriptor) {
        return add(tag, type(owner), add(NAME_AND_TYPE, text(name), text(descriptor)));
    }

    private int add(int tag, int... references) {
        bytes.newEntry().u1(tag);
        for (int reference : references) {
            bytes.u2(reference);
        }
        return bytes.entries();
    }
}
