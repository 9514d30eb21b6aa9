using System.Net;
using System.Net.Http.Headers;
using Ffgen.Wire;

namespace Ffgen.Rpc;

internal sealed class HttpChannel(string url, RpcOptions? options, HttpClient? borrowed) : RpcChannel(options)
{
    private readonly Uri _url = HttpDefaults.ParseUrl(url);
    private readonly HttpClient _http = borrowed ?? HttpDefaults.CreateClient(HttpDefaults.CreateHandler(options?.Tls));

    public override void Dispose()
    {
        if (borrowed is null)
        {
            _http.Dispose();
        }
    }

    public async Task<T?> Post<T>(Encoded message, string mediaType, Decoder<T>? decode, CancellationToken cancellationToken)
    {
        using var request = new HttpRequestMessage(HttpMethod.Post, _url) { Content = new EncodedContent(message) };
        request.Content.Headers.ContentType = new MediaTypeHeaderValue(mediaType);
        request.Headers.Accept.Add(new MediaTypeWithQualityHeaderValue(mediaType));
        HttpDefaults.NameServer(request, Options.Tls);
        using HttpResponseMessage response = await _http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, cancellationToken).ConfigureAwait(false);
        response.EnsureSuccessStatusCode();
        using var input = new InputBuffer(await response.Content.ReadAsStreamAsync(cancellationToken).ConfigureAwait(false));
        await input.Fill(Options.Limits.MessageBytes + 1L, Io.Async(cancellationToken)).ConfigureAwait(false);
        return decode is null ? default : decode(input.Window.Span);
    }

    private protected override Task<T?> Exchange<T>(Encoded message, Decoder<T>? decode, CancellationToken cancellationToken)
        where T : default => Post(message, "application/x-thrift", decode, cancellationToken);

    private sealed class EncodedContent(Encoded message) : HttpContent
    {
        protected override Task SerializeToStreamAsync(Stream stream, TransportContext? context) => SerializeToStreamAsync(stream, context, default);

        protected override Task SerializeToStreamAsync(Stream stream, TransportContext? context, CancellationToken cancellationToken) =>
            message.WriteTo(stream, Io.Async(cancellationToken)).AsTask();

        protected override bool TryComputeLength(out long length) => (length = message.Length) >= 0;
    }
}
