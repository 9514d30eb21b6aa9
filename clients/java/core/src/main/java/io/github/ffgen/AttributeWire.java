package io.github.ffgen;

import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;

/**
 * Moves attributes as one block, for generated code. Each key and value is a byte count and UTF-8.
 * A count up to {@code quickMax} is a big-endian integer of {@code quickBytes}, and {@code length}
 * moves any count.
 */
public final class AttributeWire {
    private AttributeWire() {}

    /** Reads {@code declared} pairs. */
    public static Attributes read(
            WireReader reader, long declared, int quickBytes, int quickMax, ToLongFunction<WireReader> length) {
        int count = reader.checkAttributeCount(declared);
        int[] spans = new int[WireReader.capacity(count) * Attributes.SLOT];
        int start = reader.position;
        int position = start;
        int shift = Long.SIZE - Byte.SIZE * quickBytes;
        int lengthBytes = quickBytes;
        int longest = 0;
        int unchecked = start;
        boolean ascii = true;
        int spansEnd = Math.multiplyExact(count, Attributes.SLOT);
        for (int span = 0; span < spansEnd; span += 2) {
            int lengthAt = position;
            int left = reader.limit - position;
            long size = left >= Long.BYTES ? (long) Words.LONG.get(reader.buffer, position) >>> shift : -1;
            if (size >= 0 && size <= quickMax && size <= left - quickBytes) {
                position += quickBytes;
            } else {
                reader.position = position;
                size = reader.checkLength(length.applyAsLong(reader));
                if (size > quickMax || reader.position - position != quickBytes) {
                    lengthBytes = 0;
                }
                position = reader.position;
            }
            if (size > Byte.MAX_VALUE) { // Smaller lengths pass as ASCII, along with the text around them.
                ascii = ascii && Utf8.isAscii(reader.buffer, unchecked, lengthAt - unchecked);
                unchecked = position;
            }
            if (span == spans.length) {
                spans = Arrays.copyOf(spans, (int) Math.min(2L * span, spansEnd));
            }
            spans[span] = position - start;
            spans[span + 1] = (int) size;
            position += (int) size;
            longest = Math.max(longest, (int) size);
        }
        reader.position = position;
        if (!ascii || !Utf8.isAscii(reader.buffer, unchecked, position - unchecked)) {
            checkText(reader, start, spans);
        }
        return new Attributes(Arrays.copyOfRange(reader.buffer, start, position), spans, count, lengthBytes, longest);
    }

    private static void checkText(WireReader reader, int start, int[] spans) {
        for (int span = 0; span < spans.length; span += 2) {
            int at = start + spans[span];
            if (!Utf8.isAscii(reader.buffer, at, spans[span + 1]) && !Utf8.isValid(reader.buffer, at, spans[span + 1])) {
                throw Utf8.invalid(reader.offsetOf(at));
            }
        }
    }

    /** Writes the pairs, without their number. */
    public static void write(
            WireWriter writer, Attributes attributes, int quickBytes, int quickMax, ObjIntConsumer<WireWriter> length) {
        if (attributes.lengthBytes == quickBytes && attributes.longest <= quickMax) {
            writer.write(attributes.data, 0, attributes.dataEnd);
            return;
        }
        int[] spans = attributes.spans;
        for (int span = 0; span < attributes.spansEnd; span += 2) {
            if (spans[(span & -Attributes.SLOT) + 1] == Attributes.REMOVED) {
                continue;
            }
            int size = spans[span + 1];
            if (size <= quickMax) {
                writer.writeLiteral(size, quickBytes);
            } else {
                length.accept(writer, size);
            }
            writer.write(attributes.data, spans[span], size);
        }
    }

    /** Walks over attributes as UTF-8, for a protocol that cannot take them as a block. */
    public static final class Cursor {
        private final Attributes attributes;
        private int slot = -Attributes.SLOT;

        /** Starts before the first pair. */
        public Cursor(Attributes attributes) {
            this.attributes = attributes;
        }

        /** Moves to the next pair, if there is one. */
        public boolean next() {
            do {
                slot += Attributes.SLOT;
            } while (slot < attributes.spansEnd && attributes.spans[slot + 1] == Attributes.REMOVED);
            return slot < attributes.spansEnd;
        }

        /** Returns a view of the key. */
        public Bytes key() {
            return new Bytes(attributes.data, attributes.spans[slot], attributes.spans[slot + 1]);
        }

        /** Returns a view of the value. */
        public Bytes value() {
            return new Bytes(attributes.data, attributes.spans[slot + 2], attributes.spans[slot + 3]);
        }
    }

    /** Refuses a key that is only white space, which NiFi would not put on a FlowFile. */
    public static void refuseBlankKeys(Attributes attributes) {
        int[] spans = attributes.spans;
        for (int slot = 0; slot < attributes.spansEnd; slot += Attributes.SLOT) {
            int size = spans[slot + 1];
            boolean passes = size == Attributes.REMOVED || size > 0 && attributes.data[spans[slot]] > ' ';
            if (!passes && attributes.textAt(slot).chars().allMatch(c -> c <= ' ' || Character.isWhitespace(c))) {
                throw new DataException(ErrorKind.INVALID_VALUE, "an attribute's key is blank");
            }
        }
    }
}
