using System.Collections;
using System.Runtime.InteropServices;

namespace Ffgen.Wire;

/// <summary>Equality by value for fields: bytes by content, and containers by their elements, in order only in lists.</summary>
public static class ValueComparer
{
    /// <summary>The comparer for a set or dictionary whose keys are bytes or containers, or numbers that a sender chooses.</summary>
    public static IEqualityComparer<T> For<T>() => Comparer<T>.Instance;

    /// <summary>Whether two values are equal.</summary>
    public static bool Same<T>(T left, T right) => (left, right) switch
    {
        (ReadOnlyMemory<byte> a, ReadOnlyMemory<byte> b) => a.Span.SequenceEqual(b.Span),
        (IList a, IList b) => a.Cast<object?>().SequenceEqual(b.Cast<object?>(), For<object?>()),
        (IDictionary a, IDictionary b) => a.Count == b.Count && SameMembers(Entries(a), Entries(b)),
        (IEnumerable a and not (string or Attributes), IEnumerable b and not (string or Attributes)) => SameMembers(a, b),
        _ => EqualityComparer<T>.Default.Equals(left, right),
    };

    /// <summary>A hash code that agrees with <see cref="Same"/>, and is seeded so that a sender cannot choose values that collide.</summary>
    public static int Hash<T>(T value) => value switch
    {
        null => 0,
        long number => KeyHash.Of(number),
        double number => KeyHash.Of(number is 0 or double.NaN ? 0 : BitConverter.DoubleToInt64Bits(number)), // equal with unlike bits
        Guid id => KeyHash.Of(MemoryMarshal.AsBytes(new ReadOnlySpan<Guid>(in id))),
        ReadOnlyMemory<byte> bytes => KeyHash.Of(bytes.Span),
        string or Attributes => value.GetHashCode(),
        IList list => list.Cast<object?>().Aggregate(1, (hash, item) => HashCode.Combine(hash, Hash(item))),
        IDictionary map => HashMembers(Entries(map)),
        IEnumerable set => HashMembers(set),
        _ => KeyHash.Of(value.GetHashCode()), // a narrower number is its own hash code
    };

    internal static IEnumerable<object?[]> Entries(IDictionary map)
    {
        foreach (DictionaryEntry entry in map)
        {
            yield return [entry.Key, entry.Value];
        }
    }

    private static bool SameMembers(IEnumerable left, IEnumerable right) => Members(left).SetEquals(Members(right));

    private static HashSet<object?> Members(IEnumerable set) => new(set.Cast<object?>(), For<object?>());

    private static int HashMembers(IEnumerable set) => set.Cast<object?>().Aggregate(0, (sum, item) => sum + HashCode.Combine(Hash(item)));

    private sealed class Comparer<T> : IEqualityComparer<T>
    {
        public static readonly Comparer<T> Instance = new();

        public bool Equals(T? x, T? y) => Same(x, y);

        public int GetHashCode(T obj) => Hash(obj);
    }
}
