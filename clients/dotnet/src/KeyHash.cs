using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ffgen;

/// <summary>A hash that is seeded anew in each process, so that a sender cannot choose keys that collide.</summary>
internal static class KeyHash
{
    private static readonly ulong Seed = (ulong)Random.Shared.NextInt64();
    private static readonly ulong Secret = (ulong)Random.Shared.NextInt64();

    public static int Of(long number) => Finish((ulong)number, (ulong)number, Seed, sizeof(long));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int Of(ReadOnlySpan<byte> key)
    {
        // The first and last words cover a short key between them.
        (ulong first, ulong last) = key.Length switch
        {
            >= 8 => (MemoryMarshal.Read<ulong>(key), MemoryMarshal.Read<ulong>(key[^8..])),
            >= 4 => (MemoryMarshal.Read<uint>(key), MemoryMarshal.Read<uint>(key[^4..])),
            > 0 => ((uint)(key[0] << 8 | key[key.Length / 2]), key[^1]),
            _ => (0UL, 0UL),
        };
        return Finish(first, last, key.Length <= 16 ? Seed : Middle(key), key.Length);
    }

    private static ulong Middle(ReadOnlySpan<byte> key)
    {
        ulong state = Seed;
        for (int next = 8; next < key.Length - 8; next += 8)
        {
            state = Mix(MemoryMarshal.Read<ulong>(key[next..]) ^ Secret, state);
        }

        return state;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int Finish(ulong first, ulong last, ulong state, int length) =>
        (int)((Mix(first ^ Secret, last ^ state) + (uint)length) * 0x9E3779B97F4A7C15 >> 32);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong Mix(ulong a, ulong b) => Math.BigMul(a, b, out ulong low) ^ low;
}
