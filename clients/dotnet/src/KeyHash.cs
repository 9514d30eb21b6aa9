using System.Buffers.Binary;
using System.Runtime.CompilerServices;

namespace Ffgen;

/// <summary>A hash that is seeded anew in each process, so that a sender cannot choose keys that collide.</summary>
internal static class KeyHash
{
    private static readonly ulong Seed = (ulong)Random.Shared.NextInt64();
    private static readonly ulong Secret = (ulong)Random.Shared.NextInt64();

    public static int Of(long number) => Finish((ulong)number, (ulong)number, Seed, sizeof(long));

    public static int Of(ReadOnlySpan<byte> key)
    {
        if (key.Length >= 8)
        {
            return OfPadded(key, 0, key.Length);
        }

        ulong word = 0;
        for (int i = 0; i < key.Length; i++)
        {
            word |= (ulong)key[i] << (8 * i);
        }

        return Finish(word, word, Seed, key.Length);
    }

    /// <summary>Hashes a key in a buffer that has at least eight bytes from its start.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int OfPadded(ReadOnlySpan<byte> buffer, int start, int length)
    {
        ulong first = Word(buffer, start);
        if (length < 8)
        {
            first &= (1UL << (8 * length)) - 1;
            return Finish(first, first, Seed, length);
        }

        ulong state = Seed;
        int last = start + length - 8;
        for (int next = start + 8; next < last; next += 8)
        {
            state = Mix(first ^ Secret, state);
            first = Word(buffer, next);
        }

        return Finish(first, Word(buffer, last), state, length);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong Word(ReadOnlySpan<byte> buffer, int start) => BinaryPrimitives.ReadUInt64LittleEndian(buffer.Slice(start, 8));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int Finish(ulong first, ulong last, ulong state, int length) =>
        (int)((Mix(first ^ Secret, last ^ state) + (uint)length) * 0x9E3779B97F4A7C15 >> 32);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong Mix(ulong a, ulong b) => Math.BigMul(a, b, out ulong low) ^ low;
}
