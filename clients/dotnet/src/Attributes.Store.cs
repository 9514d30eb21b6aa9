using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ffgen.Wire;

namespace Ffgen;

// One array holds a table of entries, then the text that they point into, then some slack.
public sealed partial class Attributes
{
    /// <summary>Spare bytes after the text, so that a short string can be copied with a move of fixed width.</summary>
    internal const int Slack = 32;

    private const int EntryBytes = 20;

    // Up to this many keys, comparing hashes in turn is quicker than keeping an index.
    private const int MostUnindexed = 128;

    private byte[] _store;
    private int[]? _index; // open addressing; each slot is 0 or an entry's position plus 1
    private int _count;
    private int _capacity;
    private int _end;

    internal Attributes(int capacity, int textBytes)
    {
        (_capacity, _end) = (capacity, capacity * EntryBytes);
        _store = Allocate((long)capacity * EntryBytes + textBytes);
    }

    internal byte[] Store => _store;

    internal Span<Entry> Entries => MemoryMarshal.Cast<byte, Entry>(_store.AsSpan(0, _count * EntryBytes));

    /// <summary>Takes a block of pairs whose lengths and text have been checked.</summary>
    internal static Attributes FromBlock<TLength>(ReadOnlySpan<byte> block, int count)
        where TLength : struct, ILengthCodec
    {
        var attributes = new Attributes(count, block.Length);
        int offset = count * EntryBytes;
        Span<byte> store = attributes._store;
        Span<Entry> table = MemoryMarshal.Cast<byte, Entry>(store[..offset]);

        int distinct = Math.Min(count, MostUnindexed);
        Unsafe.SkipInit(out SeenHashes seen);
        if (count > 1)
        {
            seen = default;
        }

        // The block is read, since reading its copy would wait for the copying to finish.
        for (int i = 0, position = 0; i < table.Length; i++)
        {
            Slice key = Lengths.Next<TLength>(block, position);
            Slice value = Lengths.Next<TLength>(block, key.Start + key.Length);
            position = value.Start + value.Length;
            int hash = KeyHash.Of(block.Slice(key.Start, key.Length));
            table[i] = new Entry(key.Moved(offset), value.Moved(offset), hash);
            if (count > 1 && !seen.Add(hash) && i < distinct && HasHash(table[..i], hash))
            {
                distinct = i;
            }
        }

        block.CopyTo(store[offset..]);
        (attributes._count, attributes._end) = (distinct, offset + block.Length);
        if (distinct < count)
        {
            attributes.Merge(table[distinct..]);
        }

        return attributes;
    }

    /// <summary>The bytes of all the keys and values.</summary>
    internal long TextBytes()
    {
        long bytes = 0;
        foreach (Entry entry in Entries)
        {
            bytes += entry.Key.Length + entry.Value.Length;
        }

        return bytes;
    }

    /// <summary>Sets a pair whose text is known to be UTF-8.</summary>
    internal void Set(ReadOnlySpan<byte> key, ReadOnlySpan<byte> value)
    {
        int hash = KeyHash.Of(key);
        int found = Find(key, hash);
        if (found < 0)
        {
            Reserve(entries: 1, (long)key.Length + value.Length);
            Add(new Entry(Append(key), Append(value), hash));
        }
        else if (Entries[found].Value is var old && value.Length <= old.Length)
        {
            value.CopyTo(_store.AsSpan(old.Start));
            Entries[found].Value = old with { Length = value.Length };
        }
        else
        {
            Reserve(entries: 0, value.Length);
            Entries[found].Value = Append(value);
        }
    }

    private static byte[] Allocate(long bytes) => bytes <= Array.MaxLength - Slack
        ? GC.AllocateUninitializedArray<byte>((int)bytes + Slack)
        : throw new FlowFileException(ErrorKind.TooLarge, "the attributes do not fit in an array");

    private static bool HasHash(Span<Entry> entries, int hash)
    {
        foreach (ref Entry entry in entries)
        {
            if (entry.Hash == hash)
            {
                return true;
            }
        }

        return false;
    }

    private ReadOnlySpan<byte> Text(Slice slice) => _store.AsSpan(slice.Start, slice.Length);

    private Slice Append(ReadOnlySpan<byte> text)
    {
        text.CopyTo(_store.AsSpan(_end));
        _end += text.Length;
        return new Slice(_end - text.Length, text.Length);
    }

    private int Find(ReadOnlySpan<byte> key, int hash)
    {
        Span<Entry> entries = Entries;
        if (_index is not { } index)
        {
            for (int i = 0; i < entries.Length; i++)
            {
                if (entries[i].Hash == hash && Text(entries[i].Key).SequenceEqual(key))
                {
                    return i;
                }
            }

            return -1;
        }

        for (int slot = hash; ; slot++)
        {
            int i = index[slot & (index.Length - 1)] - 1;
            if (i < 0 || (entries[i].Hash == hash && Text(entries[i].Key).SequenceEqual(key)))
            {
                return i;
            }
        }
    }

    private void Add(Entry entry)
    {
        _count++;
        Entries[^1] = entry;
        if (_index is not null && 2 * _count <= _index.Length)
        {
            Insert(_index, entry.Hash, _count);
        }
        else if (_count > MostUnindexed)
        {
            Reindex();
        }
    }

    // Adds entries whose text is in the store already, and whose keys may be repeats.
    private void Merge(Span<Entry> entries)
    {
        foreach (Entry entry in entries)
        {
            if (Find(Text(entry.Key), entry.Hash) is >= 0 and int found)
            {
                Entries[found].Value = entry.Value;
            }
            else
            {
                Add(entry);
            }
        }
    }

    private void Reindex()
    {
        _index = _count > MostUnindexed ? new int[BitOperations.RoundUpToPowerOf2(2 * (uint)_capacity)] : null;
        for (int i = 0; _index is not null && i < _count; i++)
        {
            Insert(_index, Entries[i].Hash, i + 1);
        }
    }

    private static void Insert(int[] index, int slot, int number)
    {
        while (index[slot & (index.Length - 1)] != 0)
        {
            slot++;
        }

        index[slot & (index.Length - 1)] = number;
    }

    private void Reserve(int entries, long bytes)
    {
        if (entries > _capacity - _count || bytes > _store.Length - Slack - _end)
        {
            Repack(bytes);
        }
    }

    // Moves the live text to a store with room for one more pair. Replaced values are left behind.
    private void Repack(long extraBytes)
    {
        Span<Entry> entries = Entries;
        byte[] old = _store;
        long live = 0;
        int first = _end;
        foreach (Entry entry in entries)
        {
            live += entry.Key.Length + entry.Value.Length;
            first = Math.Min(first, entry.Key.Start);
        }

        int capacity = _count + Math.Max(_count / 4, 4);
        int span = _end - first;
        bool whole = span <= 2 * live; // little is dead, so one move beats many
        long text = (whole ? span : live) + extraBytes;
        _store = Allocate((long)capacity * EntryBytes + text + Math.Max(text / 4, 128));
        (_capacity, _end) = (capacity, capacity * EntryBytes);
        int shift = whole ? Append(old.AsSpan(first, span)).Start - first : 0;
        Span<Entry> moved = Entries;
        for (int i = 0; i < entries.Length; i++)
        {
            (Slice key, Slice value, int hash) = entries[i];
            moved[i] = whole
                ? new Entry(key.Moved(shift), value.Moved(shift), hash)
                : new Entry(Append(old.AsSpan(key.Start, key.Length)), Append(old.AsSpan(value.Start, value.Length)), hash);
        }
    }

    internal readonly record struct Slice(int Start, int Length)
    {
        public Slice Moved(int offset) => new(Start + offset, Length);
    }

    internal record struct Entry(Slice Key, Slice Value, int Hash);

    // A filter of 2,048 bits, which spares most keys the search for a duplicate.
    [InlineArray(32)]
    private struct SeenHashes
    {
        private ulong _word;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Add(int hash)
        {
            ref ulong word = ref this[(hash >> 6) & 31];
            ulong before = word;
            word |= (1UL << hash) | (1UL << (hash >> 11));
            return word != before;
        }
    }
}
