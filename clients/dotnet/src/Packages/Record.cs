using Ffgen.Wire;

namespace Ffgen;

/// <summary>Content that is not held in memory.</summary>
/// <param name="Size">How many bytes it has.</param>
/// <param name="Stream">Where they come from.</param>
public sealed record StreamedContent(long Size, Stream Stream)
{
    /// <summary>Content with no bytes.</summary>
    public static StreamedContent Empty { get; } = new(0, Stream.Null);
}

/// <summary>A FlowFile whose content is a stream. The stream belongs to whoever made the record.</summary>
public sealed class Record
{
    /// <summary>Makes a record whose stream has exactly <paramref name="size"/> bytes left.</summary>
    public Record(Attributes attributes, long size, Stream content)
    {
        ArgumentNullException.ThrowIfNull(content);
        (Attributes, Size, Content) = (attributes, size, content);
    }

    /// <summary>Makes a record of the rest of a stream that can seek, such as a file.</summary>
    public Record(Attributes attributes, Stream content)
        : this(attributes, content.Length - content.Position, content)
    {
    }

    /// <summary>The attributes.</summary>
    public Attributes Attributes { get; }

    /// <summary>The length of the content in bytes.</summary>
    public long Size { get; }

    /// <summary>The content. From a reader, it can be read until that reader moves on.</summary>
    public Stream Content { get; }

    /// <summary>Reads the content into memory. None of it may have been read already.</summary>
    public FlowFile ToFlowFile() => Load(Io.Blocking).Wait();

    /// <inheritdoc cref="ToFlowFile"/>
    public ValueTask<FlowFile> ToFlowFileAsync(CancellationToken cancellationToken = default) => Load(Io.Async(cancellationToken));

    internal FlowFileException WrongSize(string comparison, long number = 0) =>
        new FlowFileException(ErrorKind.ContentSize, $"the content is {comparison} than the {Size} bytes declared").At("content", number);

    // The declared size is believed only as far as the bytes are known to be there.
    internal async ValueTask<FlowFile> Load(Io io)
    {
        long trusted = Math.Max(64 << 10, (Content as PackageReader.ContentStream)?.Available(Size) ?? 0);
        byte[] bytes = GC.AllocateUninitializedArray<byte>(WireWriter.ArraySize(Math.Clamp(Size, 0, trusted)));
        for (int length = 0; length < Size;)
        {
            if (length == bytes.Length)
            {
                Array.Resize(ref bytes, WireWriter.ArraySize(Math.Min(Size, Math.Max(length + 1L, Math.Min(2L * length, Array.MaxLength)))));
            }

            int read = await io.Read(Content, bytes.AsMemory(length)).ConfigureAwait(false);
            length += read > 0 ? read : throw WrongSize("shorter");
        }

        bool longer = Content is not PackageReader.ContentStream { IsSpent: true } && await io.Read(Content, new byte[1]).ConfigureAwait(false) > 0;
        return longer ? throw WrongSize("longer") : new FlowFile(Attributes, bytes);
    }
}
