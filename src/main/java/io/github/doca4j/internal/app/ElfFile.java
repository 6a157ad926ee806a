package io.github.doca4j.internal.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.doca4j.internal.load.Install;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads as much of a shared object as is needed before loading it: a truncated one would crash the dynamic linker. */
final class ElfFile {
    private static final int MAGIC = 0x464c457f;
    private static final int TYPE_SHARED = 3;
    private static final Map<Integer, String> MACHINES = Map.of(62, "x86_64", 183, "aarch64", 243, "RISC-V");
    private static final int SECTION_NOBITS = 8;
    private static final int SECTION_DYNSYM = 11;
    private static final int SEGMENT_HEADER_BYTES = 56;
    private static final int SECTION_HEADER_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;

    private final ByteBuffer file;
    private final Map<String, ByteBuffer> sections = new HashMap<>();
    private final Set<String> definedSymbols = new TreeSet<>();

    /** @throws IOException with the reason, if this process cannot load the bytes */
    ElfFile(byte[] bytes) throws IOException {
        file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (bytes.length < Integer.BYTES || file.getInt(0) != MAGIC) {
            throw new IOException(
                    "it is no shared object. Build an app from C sources with Makefile.dpa or DpaApp.compile");
        }
        try {
            String machine = MACHINES.getOrDefault((int) file.getShort(18), "another CPU");
            if (file.getShort(16) != TYPE_SHARED || !machine.equals(Install.architecture())) {
                throw new IOException("it is no shared object for " + Install.architecture() + " (it is for " + machine
                        + "). Build it on this machine with Makefile.dpa");
            }
            checkSegments();
            readSections();
        } catch (IndexOutOfBoundsException | ArithmeticException e) {
            throw new IOException("it is truncated or damaged. Copy or build it again", e);
        }
    }

    private ByteBuffer range(long offset, long size) {
        return file.slice(Math.toIntExact(offset), Math.toIntExact(size)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void checkSegments() {
        for (int i = 0; i < Short.toUnsignedInt(file.getShort(56)); i++) {
            ByteBuffer header = range(file.getLong(32) + (long) i * SEGMENT_HEADER_BYTES, SEGMENT_HEADER_BYTES);
            var _ = range(header.getLong(8), header.getLong(32));
        }
    }

    private ByteBuffer sectionHeader(int index) {
        return range(file.getLong(40) + (long) index * SECTION_HEADER_BYTES, SECTION_HEADER_BYTES);
    }

    private ByteBuffer contents(ByteBuffer header) {
        return header.getInt(4) == SECTION_NOBITS ? range(0, 0) : range(header.getLong(24), header.getLong(32));
    }

    private void readSections() {
        ByteBuffer names = contents(sectionHeader(Short.toUnsignedInt(file.getShort(62))));
        for (int i = 0; i < Short.toUnsignedInt(file.getShort(60)); i++) {
            ByteBuffer header = sectionHeader(i);
            ByteBuffer contents = contents(header);
            sections.put(string(names, header.getInt(0)), contents);
            for (int at = 0; header.getInt(4) == SECTION_DYNSYM && at < contents.limit(); at += SYMBOL_BYTES) {
                if (contents.getShort(at + 6) != 0) {
                    definedSymbols.add(string(contents(sectionHeader(header.getInt(40))), contents.getInt(at)));
                }
            }
        }
    }

    private static String string(ByteBuffer table, int offset) {
        int length = 0;
        while (table.get(offset + length) != 0) {
            length++;
        }
        return UTF_8.decode(table.slice(offset, length)).toString();
    }

    Optional<String> text(String section) {
        return Optional.ofNullable(sections.get(section))
                .map(contents -> UTF_8.decode(contents.duplicate()).toString());
    }

    /** {@return the rest of each section name that starts with the prefix} */
    List<String> sectionSuffixes(String prefix) {
        return sections.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    Set<String> definedSymbols() {
        return definedSymbols;
    }
}
