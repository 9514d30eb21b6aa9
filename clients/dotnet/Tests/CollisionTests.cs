using Kinds;

namespace Ffgen.Tests;

/// <summary>Keys that all collide under the platform's own hash codes must not collide in a decoded set or map.</summary>
public static class CollisionTests
{
    private const int Count = 1000;

    private static readonly int Buckets = new HashSet<int>().EnsureCapacity(Count);

    // A 32-bit number is its own hash code, and a wider one's is the exclusive or of its parts.
    private static readonly int[] Mediums = [.. Enumerable.Range(1, Count).Select(i => i * Buckets)];
    private static readonly long[] Larges = [.. Enumerable.Range(1, Count).Select(i => (long)i << 32 | (uint)i)];

    public static void ChosenKeysAreSpreadOverTheBuckets()
    {
        var chosen = new Keys
        {
            Mediums = [.. Mediums],
            Larges = Larges.ToDictionary(number => number, _ => true),
            Reals = [.. Larges.Select(BitConverter.Int64BitsToDouble)],
            Ids = [.. Larges.Select(number => new Guid([.. BitConverter.GetBytes(number), .. new byte[8]]))],
            Levels = [.. Mediums.Select(number => (Level)number)],
            Structs = [.. Larges.Select(number => new Wrapped { Number = number })],
            Lists = [.. Larges.Select(number => new List<long> { number })],
        };
        long[] unseeded = [Visits(chosen.Mediums), Visits(chosen.Larges), Visits(chosen.Reals), Visits(chosen.Ids), Visits(chosen.Levels)];
        Check.That(unseeded.All(visits => visits == Count * (Count - 1) / 2));

        foreach (Protocol protocol in Enum.GetValues<Protocol>())
        {
            Keys read = ThriftCodec.Decode<Keys>(chosen.Encode(protocol), protocol);
            Check.Equal(chosen, read);
            long[] visits = [Visits(read.Mediums), Visits(read.Larges), Visits(read.Reals), Visits(read.Ids), Visits(read.Levels), Visits(read.Structs), Visits(read.Lists)];
            Check.That(visits.Max() < 10 * Count, string.Join(' ', visits));
        }
    }

    public static void EqualDoublesAreOneKey()
    {
        HashSet<double> reals = new Keys().Reals;
        reals.UnionWith([0.0, -0.0, double.NaN, BitConverter.Int64BitsToDouble(long.MaxValue)]);
        Check.Equal(2, reals.Count);
    }

    private static long Visits<T>(HashSet<T> set)
        where T : notnull => Visits(set.Select(set.Comparer.GetHashCode));

    private static long Visits(Dictionary<long, bool> map) => Visits(map.Keys.Select(map.Comparer.GetHashCode));

    // How many earlier keys are looked at while all are added. Equals cannot count them, since hash codes are compared first.
    private static long Visits(IEnumerable<int> hashes) => hashes.GroupBy(hash => (uint)hash % Buckets).Sum(chain => chain.LongCount() * (chain.Count() - 1) / 2);
}
