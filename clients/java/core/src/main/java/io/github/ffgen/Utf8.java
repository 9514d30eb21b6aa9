package io.github.ffgen;

import java.nio.charset.StandardCharsets;

/** Strict UTF-8. The JDK's quick conversions replace bad text silently, and its strict ones are slow. */
final class Utf8 {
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
        if (isAscii(bytes, offset, length)) {
            return new String(bytes, 0, offset, length);
        }
        return isValid(bytes, offset, length) ? new String(bytes, offset, length, StandardCharsets.UTF_8) : null;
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
            for (int i = offset; i < last; i += Long.BYTES) {
                seen |= (long) Words.LONG_LE.get(bytes, i);
            }
            seen |= (long) Words.LONG_LE.get(bytes, last);
        } else if (length > 0 && offset <= bytes.length - Long.BYTES) {
            seen = (long) Words.LONG_LE.get(bytes, offset) << (Long.SIZE - Byte.SIZE * length);
        } else {
            for (int i = 0; i < length; i++) {
                seen |= bytes[offset + i];
            }
        }
        return (seen & Words.HIGH_BITS) == 0;
    }

    static boolean isValid(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return text.codePoints().noneMatch(c -> Character.getType(c) == Character.SURROGATE);
            }
        }
        return true;
    }

    static boolean isValid(byte[] bytes, int offset, int length) {
        int end = offset + length;
        int i = offset;
        while (i < end) {
            int lead = bytes[i] & 0xff;
            if (lead < 0x80) {
                boolean run = end - i >= Long.BYTES && ((long) Words.LONG_LE.get(bytes, i) & Words.HIGH_BITS) == 0;
                i += run ? Long.BYTES : 1;
            } else if (lead < 0xe0) {
                if (lead < 0xc2 || end - i < 2 || !continues(bytes[i + 1])) {
                    return false;
                }
                i += 2;
            } else {
                int size = lead < 0xf0 ? 3 : 4;
                if (end - i < size || !isValidLong(lead, bytes, i, size)) {
                    return false;
                }
                i += size;
            }
        }
        return true;
    }

    /** The range of the second byte rules out overlong forms, surrogates and what lies above U+10FFFF. */
    private static boolean isValidLong(int lead, byte[] bytes, int at, int size) {
        int second = bytes[at + 1] & 0xff;
        int least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        int most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
        return lead <= 0xf4
                && second >= least
                && second <= most
                && continues(bytes[at + 2])
                && continues(bytes[at + size - 1]);
    }

    private static boolean continues(byte b) {
        return b < (byte) 0xc0;
    }
}
