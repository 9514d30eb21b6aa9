using System.Diagnostics;
using Ffgen.Rpc;

/// <summary>A request posted to ffgen's Go handler, which sends its FlowFile back. A second client does the same meanwhile.</summary>
internal static class RoundTrips
{
    public static readonly int[] Kilobytes = [1, 10, 512, 1024, 2048, 5120];

    private static Process? _server; // it ends with its input, and so with this process

    public static Action<int> Start(FlowFileRequest request, int kilobytes)
    {
        byte[] content = new byte[1024 * kilobytes];
        new Random(1).NextBytes(content);
        request.FlowFile!.Content = content;
        string program = Environment.GetEnvironmentVariable("BENCH_EXCHANGE")!;
        _server = Process.Start(new ProcessStartInfo(program) { RedirectStandardInput = true, RedirectStandardOutput = true })!;
        string url = _server.StandardOutput.ReadLine()!;
        (ExchangeClient timed, ExchangeClient other) = (new(url), new(url));
        Task meanwhile = Task.Run(async () =>
        {
            while (true)
            {
                await other.ExchangeAsync(request);
            }
        });
        return _ =>
        {
            if (timed.ExchangeAsync(request).GetAwaiter().GetResult().FlowFile!.Content.Length != content.Length || meanwhile.IsCompleted)
            {
                throw new InvalidDataException("An exchange failed.", meanwhile.Exception);
            }
        };
    }
}
