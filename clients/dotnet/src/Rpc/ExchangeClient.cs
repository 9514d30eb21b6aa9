using Ffgen.Wire;

namespace Ffgen.Rpc;

/// <summary>Posts a bare <see cref="FlowFileRequest"/> and reads the <see cref="FlowFileReply"/>. It is safe for concurrent use.</summary>
/// <param name="url">Where to post.</param>
/// <param name="options">The protocol, the deadline and TLS.</param>
/// <param name="httpClient">Brings its own TLS settings, and stays the caller's to dispose.</param>
public sealed class ExchangeClient(string url, RpcOptions? options = null, HttpClient? httpClient = null) : IDisposable
{
    private readonly HttpChannel _channel = new(url, options, httpClient);
    private readonly RpcOptions _options = options ?? new();

    /// <summary>Sends a request once, and returns its reply.</summary>
    public async Task<FlowFileReply> ExchangeAsync(FlowFileRequest request, CancellationToken cancellationToken = default)
    {
        using Encoded message = ThriftCodec.ToSegments(request, _options.Protocol, null);
        string mediaType = "application/vnd.apache.thrift." + _options.Protocol.ToString().ToLowerInvariant();
        return (await _options.WithDeadline("The exchange", deadline => _channel.Post(message, mediaType, Decode, deadline), cancellationToken).ConfigureAwait(false))!;
    }

    /// <inheritdoc/>
    public void Dispose() => _channel.Dispose();

    private FlowFileReply Decode(ReadOnlySpan<byte> reply) => ThriftCodec.Decode<FlowFileReply>(reply, _options.Protocol, _options.Limits);
}
