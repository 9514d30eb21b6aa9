package io.github.ffgen;

import java.nio.charset.StandardCharsets;

/** Strict UTF-8. The JDK's quick conversions replace bad text silently, and its strict ones are slow. */
final class Utf8 {
    /**
     * For each byte, the next state of an automaton from each of its states, in six bits. A state is
     * the place of its own bits, so a step is one shift. State 0 is failure, and leads only to itself.
     */
    private static final long[] TRANSITIONS = transitions();

    private static final int STATE_MASK = 63;
    private static final int BETWEEN = 6;

    /** Up to this length, setting a loop up costs more than running it. */
    private static final int MOST_UNROLLED = 4 * Long.BYTES;

    /** What the JDK puts in place of bad bytes. */
    private static final int REPLACEMENT = 0xfffd;

    private Utf8() {}

    static DataException invalid(long offset) {
        return new DataException(ErrorKind.INVALID_TEXT, "a string is not valid UTF-8", offset);
    }

    static byte[] encode(String text) {
        if (!isValid(text)) {
            throw new DataException(ErrorKind.INVALID_TEXT, "a string has a lone surrogate");
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** Returns null for bytes that are not valid. */
    @SuppressWarnings("deprecation") // This constructor is exact for ASCII, and small enough to inline.
    static String decode(byte[] bytes, int offset, int length) {
        if (length <= MOST_UNROLLED && isAscii(bytes, offset, length)) {
            return new String(bytes, 0, offset, length);
        }
        String text = new String(bytes, offset, length, StandardCharsets.UTF_8);
        return text.indexOf(REPLACEMENT) < 0 || isValid(bytes, offset, length) ? text : null;
    }

    /**
     * The JIT drops this loop for a string that the JVM stores in one byte a character. With {@code charAt}
     * it stops doing so once any code in the process has called that on a wider string.
     */
    static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.codePointAt(i) > 0xff) {
                return false;
            }
        }
        return true;
    }

    static boolean isAscii(String text) {
        int seen = 0;
        for (int i = 0; i < text.length(); i++) {
            seen |= text.charAt(i);
        }
        return seen < 0x80;
    }

    static boolean isAscii(byte[] bytes, int offset, int length) {
        long seen = 0;
        if (length >= Long.BYTES) {
            int last = offset + length - Long.BYTES;
            seen = Words.at(bytes, offset) | Words.at(bytes, last);
            if (length > MOST_UNROLLED) {
                for (int i = offset + Long.BYTES; i < last; i += Long.BYTES) {
                    seen |= Words.at(bytes, i);
                }
            } else if (length > 2 * Long.BYTES) {
                seen |= Words.at(bytes, offset + Long.BYTES) | Words.at(bytes, last - Long.BYTES);
            }
        } else if (length > 0 && offset <= bytes.length - Long.BYTES) {
            seen = Words.at(bytes, offset) << (Long.SIZE - Byte.SIZE * length);
        } else {
            for (int i = 0; i < length; i++) {
                seen |= bytes[offset + i];
            }
        }
        return (seen & Words.HIGH_BITS) == 0;
    }

    static boolean isValid(String text) {
        if (isLatin1(text)) {
            return true;
        }
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                return false;
            }
            i += Character.charCount(c);
        }
        return true;
    }

    static boolean isValid(byte[] bytes, int offset, int length) {
        long state = BETWEEN;
        for (int i = offset; i < offset + length; i++) {
            state = TRANSITIONS[bytes[i] & 0xff] >>> state;
        }
        return (state & STATE_MASK) == BETWEEN;
    }

    /** Table 3-7 of the Unicode standard. The narrow ranges rule out overlong forms, surrogates and what lies above U+10FFFF. */
    private static long[] transitions() {
        int oneLeft = 12;
        int twoLeft = 18;
        int threeLeft = 24;
        int afterE0 = 30;
        int afterEd = 36;
        int afterF0 = 42;
        int afterF4 = 48;
        int[][] rules = { // state, least byte, greatest byte, next state
            {BETWEEN, 0x00, 0x7f, BETWEEN}, {BETWEEN, 0xc2, 0xdf, oneLeft},
            {BETWEEN, 0xe1, 0xec, twoLeft}, {BETWEEN, 0xee, 0xef, twoLeft}, {BETWEEN, 0xf1, 0xf3, threeLeft},
            {BETWEEN, 0xe0, 0xe0, afterE0}, {afterE0, 0xa0, 0xbf, oneLeft},
            {BETWEEN, 0xed, 0xed, afterEd}, {afterEd, 0x80, 0x9f, oneLeft},
            {BETWEEN, 0xf0, 0xf0, afterF0}, {afterF0, 0x90, 0xbf, twoLeft},
            {BETWEEN, 0xf4, 0xf4, afterF4}, {afterF4, 0x80, 0x8f, twoLeft},
            {threeLeft, 0x80, 0xbf, twoLeft}, {twoLeft, 0x80, 0xbf, oneLeft}, {oneLeft, 0x80, 0xbf, BETWEEN},
        };
        long[] table = new long[256];
        for (int[] rule : rules) {
            for (int b = rule[1]; b <= rule[2]; b++) {
                table[b] |= (long) rule[3] << rule[0];
            }
        }
        return table;
    }
}
