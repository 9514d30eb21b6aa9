package io.github.ffgen;

import java.util.concurrent.ThreadLocalRandom;

/** Hashes the keys of tables. The seeds differ in each process, so colliding keys cannot be prepared. */
final class KeyHash {
    private static final long FIRST = ThreadLocalRandom.current().nextLong();
    private static final long SECOND = ThreadLocalRandom.current().nextLong();

    private KeyHash() {}

    static int of(byte[] bytes, int offset, int length) {
        int end = offset + length;
        long state = SECOND;
        long head = 0;
        long tail = 0;
        if (length >= Long.BYTES) {
            int at = offset;
            while (end - at > 2 * Long.BYTES) {
                state = mix(Words.at(bytes, at) ^ FIRST, Words.at(bytes, at + Long.BYTES) ^ state);
                at += 2 * Long.BYTES;
            }
            head = Words.at(bytes, Math.min(at, end - Long.BYTES));
            tail = Words.at(bytes, end - Long.BYTES);
        } else if (length >= Integer.BYTES) {
            head = (int) Words.INT.get(bytes, offset);
            tail = (int) Words.INT.get(bytes, end - Integer.BYTES);
        } else if (length > 0) {
            head = (bytes[offset] & 0xff) << 16 | (bytes[offset + length / 2] & 0xff) << 8 | bytes[end - 1] & 0xff;
        }
        return (int) ((mix(head ^ FIRST, tail ^ state) + length) * 0x9e3779b97f4a7c15L >>> Integer.SIZE);
    }

    static long combine(long first, long second) {
        return mix(first ^ FIRST, second ^ SECOND);
    }

    private static long mix(long a, long b) {
        return a * b ^ Math.multiplyHigh(a, b);
    }
}
