package io.github.ffgen;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Views of a byte array as wider integers, which the JIT turns into single loads and stores. */
final class Words {
    static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG_LE = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The top bit of each byte of a long. */
    static final long HIGH_BITS = 0x8080808080808080L;

    /** The longest array that every JVM can make. */
    static final int LONGEST_ARRAY = Integer.MAX_VALUE - 16;

    private Words() {}

    /** Returns eight bytes, with the first in the lowest bits. */
    static long at(byte[] bytes, int index) {
        return (long) LONG_LE.get(bytes, index);
    }

    /** Stores eight bytes, with the first in the lowest bits. */
    static void put(byte[] bytes, int index, long word) {
        LONG_LE.set(bytes, index, word);
    }

    /** Moves each of the lowest eight groups of seven bits into a byte of its own. */
    static long spreadSevens(long value) {
        long halves = value & 0x000000000fffffffL | value << 4 & 0x0fffffff00000000L;
        long quarters = halves & 0x00003fff00003fffL | halves << 2 & 0x3fff00003fff0000L;
        return quarters & 0x007f007f007f007fL | quarters << 1 & 0x7f007f007f007f00L;
    }

    /** Undoes {@link #spreadSevens}, ignoring the top bit of each byte. */
    static long gatherSevens(long word) {
        long quarters = word & 0x007f007f007f007fL | (word & 0x7f007f007f007f00L) >>> 1;
        long halves = quarters & 0x00003fff00003fffL | (quarters & 0x3fff00003fff0000L) >>> 2;
        return halves & 0x000000000fffffffL | (halves & 0x0fffffff00000000L) >>> 4;
    }

    /** Returns the next capacity of an array that must hold {@code needed} bytes. */
    static int grown(int capacity, long needed) {
        if (needed > LONGEST_ARRAY) {
            throw new DataException(ErrorKind.TOO_LARGE, "2 GiB or more cannot be held in memory");
        }
        return (int) Math.min(Math.max(needed, 2L * capacity), LONGEST_ARRAY);
    }
}
