using System.Buffers;
using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Text;

namespace Ffgen.Wire;

public ref partial struct WireWriter
{
    /// <summary>Writes each key and value as a byte count and UTF-8.</summary>
    public void WritePairs<TLength>(Attributes attributes, bool refuseBlankKeys)
        where TLength : struct, ILengthCodec
    {
        ReadOnlySpan<byte> store = attributes.Store;
        Span<byte> buffer = _buffer;
        int position = _position;
        foreach (ref readonly Attributes.Entry entry in attributes.Entries)
        {
            Attributes.Slice key = entry.Key;
            if (refuseBlankKeys && (key.Length == 0 || (sbyte)store[key.Start] <= ' '))
            {
                RefuseBlank(store.Slice(key.Start, key.Length));
            }

            int next = CopyQuickly<TLength>(store, key, buffer, position);
            if (next < 0 || (next = CopyQuickly<TLength>(store, entry.Value, buffer, next)) < 0)
            {
                _position = position;
                WritePair<TLength>(store, entry);
                buffer = _buffer;
                next = _position;
            }

            position = next;
        }

        _position = position;
    }

    /// <summary>NiFi refuses a key that is blank by Java's rules.</summary>
    internal static void RefuseBlank(scoped ReadOnlySpan<byte> key)
    {
        for (; Rune.DecodeFromUtf8(key, out Rune rune, out int length) == OperationStatus.Done; key = key[length..])
        {
            if (rune.Value is not (<= 0x20 or 0x1680 or (>= 0x2000 and <= 0x200A and not 0x2007) or 0x2028 or 0x2029 or 0x205F or 0x3000))
            {
                return;
            }
        }

        throw new FlowFileException(ErrorKind.InvalidValue, "an attribute's key is blank");
    }

    // Returns the position after the string, or -1 if it needs a long count or more room.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int CopyQuickly<TLength>(ReadOnlySpan<byte> store, Attributes.Slice text, Span<byte> buffer, int position)
        where TLength : struct, ILengthCodec
    {
        if (text.Length > TLength.QuickMax || text.Length > buffer.Length - position - (8 + Attributes.Slack))
        {
            return -1;
        }

        Span<byte> room = buffer.Slice(position, 8 + Attributes.Slack);
        BinaryPrimitives.WriteUInt64BigEndian(room, (ulong)text.Length << (64 - 8 * TLength.QuickBytes));
        position += TLength.QuickBytes;
        if (text.Length <= Attributes.Slack)
        {
            Vector256.Create(store.Slice(text.Start, Attributes.Slack)).CopyTo(room.Slice(TLength.QuickBytes, Attributes.Slack));
        }
        else
        {
            store.Slice(text.Start, text.Length).CopyTo(buffer[position..]);
        }

        return position + text.Length;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void WritePair<TLength>(ReadOnlySpan<byte> store, Attributes.Entry entry)
        where TLength : struct, ILengthCodec
    {
        TLength.Write(ref this, entry.Key.Length);
        Write(store.Slice(entry.Key.Start, entry.Key.Length));
        TLength.Write(ref this, entry.Value.Length);
        Write(store.Slice(entry.Value.Start, entry.Value.Length));
    }
}
