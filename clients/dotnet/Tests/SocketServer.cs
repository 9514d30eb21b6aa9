using System.Net;
using System.Net.Sockets;
using Ffgen.Rpc;
using Kinds;

namespace Ffgen.Tests;

internal static class SocketServer
{
    /// <summary>Calls a server on loopback that sends these bytes, whatever it is asked, and no more.</summary>
    public static async Task<Tree> CallFor(byte[] reply, Protocol protocol, bool framed)
    {
        using var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        (int port, var options) = (((IPEndPoint)listener.LocalEndpoint).Port, new RpcOptions { Protocol = protocol });
        using RpcChannel channel = framed ? RpcChannel.Framed("127.0.0.1", port, options) : RpcChannel.Buffered("127.0.0.1", port, options);
        Task<Tree> call = new GardenClient(channel).GrowAsync();
        using Socket socket = await listener.AcceptSocketAsync();
        socket.LingerState = new(enable: true, seconds: 0); // or a long fuzzing run would use up the ports
        await socket.SendAsync(reply);
        socket.Shutdown(SocketShutdown.Send);
        return await call;
    }
}
