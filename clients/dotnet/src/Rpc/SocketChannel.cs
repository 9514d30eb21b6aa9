using System.Buffers;
using System.Buffers.Binary;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using Ffgen.Wire;

namespace Ffgen.Rpc;

/// <summary>One connection, which is dropped after a failure so that a late reply can never answer another call.</summary>
internal sealed class SocketChannel : RpcChannel
{
    private const int FrameHeader = 4;

    private readonly SemaphoreSlim _turn = new(1);
    private readonly string _host;
    private readonly int _port;
    private readonly bool _framed;
    private readonly SslClientAuthenticationOptions? _tls;
    private Socket? _socket;
    private Stream? _stream;
    private bool _disposed;

    public SocketChannel(string host, int port, bool framed, RpcOptions? options)
        : base(options)
    {
        (_host, _port, _framed, _tls) = (host, port, framed, Options.Tls?.Load());
        if (_tls is not null)
        {
            _tls.TargetHost = Options.Tls?.ServerName ?? host;
        }
    }

    public override void Dispose()
    {
        _disposed = true;
        Disconnect();
    }

    private protected override async Task<T?> Exchange<T>(Encoded message, Decoder<T>? decode, CancellationToken cancellationToken)
        where T : default
    {
        await _turn.WaitAsync(cancellationToken).ConfigureAwait(false);
        try
        {
            Stream stream = await Connect(cancellationToken).ConfigureAwait(false);
            await stream.WriteAsync(Frame(message), cancellationToken).ConfigureAwait(false);
            if (decode is null)
            {
                return default;
            }

            using var input = new InputBuffer(stream);
            int length = await (_framed ? BufferFrame(input, Io.Async(cancellationToken)) : BufferMessage(input, Io.Async(cancellationToken))).ConfigureAwait(false);
            if (input.Ended)
            {
                throw new IOException($"{_host}:{_port} closed the connection before it had answered. Check its protocol, framing and TLS.");
            }

            if (input.Window.Length > length)
            {
                Disconnect();
            }

            return decode(input.Window.Span[..length]);
        }
        catch (Exception error)
        {
            Disconnect();
            if (error is SocketException or AuthenticationException)
            {
                throw new IOException($"Cannot connect to {_host}:{_port}: {error.Message}", error);
            }

            throw;
        }
        finally
        {
            _turn.Release();
        }
    }

    private async Task<Stream> Connect(CancellationToken cancellationToken)
    {
        ObjectDisposedException.ThrowIf(_disposed, this);
        if (_stream is { } open && _socket is { } known && !(known.Poll(0, SelectMode.SelectRead) && known.Available == 0))
        {
            return open;
        }

        Disconnect(); // if there was a connection, the server has closed it while it was idle
        Socket socket = _socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        await socket.ConnectAsync(_host, _port, cancellationToken).ConfigureAwait(false);
        if (_tls is null)
        {
            return _stream = new NetworkStream(socket);
        }

        var secure = new SslStream(new NetworkStream(socket));
        _stream = secure;
        await secure.AuthenticateAsClientAsync(_tls, cancellationToken).ConfigureAwait(false);
        return secure;
    }

    private void Disconnect()
    {
        Interlocked.Exchange(ref _stream, null)?.Dispose();
        Interlocked.Exchange(ref _socket, null)?.Dispose();
    }

    private ReadOnlyMemory<byte> Frame(Encoded message)
    {
        var frame = new ArrayBufferWriter<byte>(WireWriter.ArraySize(FrameHeader + message.Length));
        BinaryPrimitives.WriteInt32BigEndian(frame.GetSpan(), (int)message.Length);
        frame.Advance(_framed ? FrameHeader : 0);
        message.CopyTo(frame);
        return frame.WrittenMemory;
    }

    private async ValueTask<int> BufferFrame(InputBuffer input, Io io)
    {
        if (!await input.Fill(FrameHeader, io).ConfigureAwait(false))
        {
            return 0;
        }

        int length = BinaryPrimitives.ReadInt32BigEndian(input.Window.Span);
        if (length < 0 || length > Options.Limits.MessageBytes)
        {
            throw new FlowFileException(length < 0 ? ErrorKind.Malformed : ErrorKind.TooLarge, $"a frame claims {length} bytes; is the server's transport framed?");
        }

        input.Consume(FrameHeader);
        await input.Fill(length, io).ConfigureAwait(false);
        return length;
    }

    private async ValueTask<int> BufferMessage(InputBuffer input, Io io)
    {
        int start = 0; // in JSON the envelope is one value, and the scanner takes it whole
        for (long needed = Options.Protocol == Protocol.Json ? 0 : 1; needed > 0; needed = MeasureEnvelope(input.Window.Span, out start))
        {
            if (!await input.Fill(needed, io).ConfigureAwait(false))
            {
                return 0;
            }
        }

        return await new ValueScanner(Options.Protocol).BufferValue(input, start, Options.Limits, io).ConfigureAwait(false);
    }

    // Returns 0 if the envelope has arrived, and else how long the input must be to go on.
    private long MeasureEnvelope(ReadOnlySpan<byte> input, out int length)
    {
        var reader = new WireReader(input, Options.Limits);
        length = 0;
        try
        {
            Envelope.Read(ref reader, Options.Protocol);
            length = reader.Position;
            return 0;
        }
        catch (FlowFileException error) when (error.Kind == ErrorKind.Truncated)
        {
            return reader.Needed;
        }
    }
}
