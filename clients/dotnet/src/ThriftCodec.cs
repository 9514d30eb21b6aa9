using System.Buffers;
using System.Runtime.CompilerServices;
using Ffgen.Wire;

namespace Ffgen;

/// <summary>A Thrift protocol.</summary>
public enum Protocol
{
    /// <summary>Apache's <c>TBinaryProtocol</c>.</summary>
    Binary,

    /// <summary>Apache's <c>TCompactProtocol</c>.</summary>
    Compact,

    /// <summary>Apache's <c>TJSONProtocol</c>.</summary>
    Json,
}

/// <summary>Writes and reads generated structs, unions and exceptions. Bad data throws <see cref="FlowFileException"/>.</summary>
public static class ThriftCodec
{
    /// <summary>Encodes a value into a new array.</summary>
    public static byte[] Encode(this IThriftWritable value, Protocol protocol = Protocol.Binary, Limits? limits = null)
    {
        var writer = new WireWriter(stackalloc byte[WireWriter.StackBytes], limits);
        value.Write(ref writer, protocol);
        return writer.ToArray();
    }

    /// <summary>Appends a value to a buffer or a <c>PipeWriter</c>. If it fails, nothing is appended.</summary>
    public static void Encode(this IThriftWritable value, IBufferWriter<byte> output, Protocol protocol = Protocol.Binary, Limits? limits = null)
    {
        var writer = new WireWriter(output.GetSpan(), limits);
        value.Write(ref writer, protocol);
        writer.CommitTo(output);
    }

    /// <summary>Decodes a value that fills the input. It shares no memory with the input.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)] // where T is known, its reader is called directly
    public static T Decode<T>(ReadOnlySpan<byte> input, Protocol protocol = Protocol.Binary, Limits? limits = null)
        where T : IThriftValue<T>
    {
        var reader = new WireReader(input, limits);
        return ReadWhole<T>(ref reader, protocol);
    }

    /// <summary>Decodes a value whose binary fields point into the input, which must not change while they are in use.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T Borrow<T>(ReadOnlyMemory<byte> input, Protocol protocol = Protocol.Binary, Limits? limits = null)
        where T : IThriftValue<T>
    {
        var reader = new WireReader(input.Span, limits, lender: input);
        return ReadWhole<T>(ref reader, protocol);
    }

    /// <summary>Writes a value to a stream. If the value is refused, nothing is written.</summary>
    public static void WriteTo(this IThriftWritable value, Stream output, Protocol protocol = Protocol.Binary, Limits? limits = null) =>
        WriteCore(value, output, protocol, limits, Io.Blocking).Wait();

    /// <inheritdoc cref="WriteTo"/>
    public static ValueTask WriteToAsync(
        this IThriftWritable value, Stream output, Protocol protocol = Protocol.Binary, Limits? limits = null, CancellationToken cancellationToken = default) =>
        WriteCore(value, output, protocol, limits, Io.Async(cancellationToken));

    /// <summary>
    /// Reads one value, and leaves the stream just after it. A stream that cannot seek is read in
    /// small steps, so give it a <see cref="BufferedStream"/>.
    /// </summary>
    public static T Read<T>(Stream input, Protocol protocol = Protocol.Binary, Limits? limits = null)
        where T : IThriftValue<T> => ReadCore<T>(input, protocol, limits, Io.Blocking).Wait();

    /// <inheritdoc cref="Read"/>
    public static ValueTask<T> ReadAsync<T>(
        Stream input, Protocol protocol = Protocol.Binary, Limits? limits = null, CancellationToken cancellationToken = default)
        where T : IThriftValue<T> => ReadCore<T>(input, protocol, limits, Io.Async(cancellationToken));

    internal static Encoded ToSegments(IThriftWritable value, Protocol protocol, Limits? limits)
    {
        var writer = new WireWriter([], limits);
        value.Write(ref writer, protocol);
        return writer.Detach();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static T ReadWhole<T>(ref WireReader reader, Protocol protocol)
        where T : IThriftValue<T>
    {
        reader.BeginMessage(protocol);
        T value = T.Read(ref reader, protocol);
        reader.EndMessage(protocol);
        return value;
    }

    private static async ValueTask WriteCore(IThriftWritable value, Stream output, Protocol protocol, Limits? limits, Io io)
    {
        using Encoded encoded = ToSegments(value, protocol, limits);
        await encoded.WriteTo(output, io).ConfigureAwait(false);
    }

    private static async ValueTask<T> ReadCore<T>(Stream input, Protocol protocol, Limits? limits, Io io)
        where T : IThriftValue<T>
    {
        using var buffer = new InputBuffer(input, readsAhead: input.CanSeek);
        int length = await new ValueScanner(protocol).BufferValue(buffer, 0, limits, io).ConfigureAwait(false);
        T value = Decode<T>(buffer.Window.Span[..length], protocol, limits);
        if (buffer.Window.Length > length)
        {
            input.Seek(length - buffer.Window.Length, SeekOrigin.Current);
        }

        return value;
    }
}
