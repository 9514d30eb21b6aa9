using System.Buffers;
using System.IO.Pipelines;

/// <summary>The requests about packages.</summary>
internal static class Packages
{
    public static async Task Unpack(Request request)
    {
        (Limits limits, Format format, string read, byte[] bytes) = (request.Limits(), request.Named<Format>(), request.Word(), request.Bytes());
        int? most = read == "all" ? null : int.Parse(read);
        List<string> records = [];
        if (request.Mode == "buffer" && most is null)
        {
            records.AddRange(Package.Unpack(bytes, format, limits).Select(f => Words.Of(f.Attributes, f.Content.Length, f.Content)));
        }
        else if (request.Mode is "stream-async" or "stream-pipe")
        {
            await using var reader = new PackageReader(new Trickle(bytes), format, limits);
            await foreach (Record record in request.Mode == "stream-pipe" ? PipeReader.Create(new Trickle(bytes)).ReadRecordsAsync(format, limits) : reader.ReadRecordsAsync())
            {
                byte[] start = new byte[most ?? 0];
                records.Add(Words.Of(record.Attributes, record.Size, most is null
                    ? (await record.ToFlowFileAsync()).Content
                    : start[..await record.Content.ReadAtLeastAsync(start, start.Length, throwOnEndOfStream: false)]));
            }
        }
        else
        {
            using var reader = request.Mode == "buffer" ? new PackageReader(bytes, format, limits) : new PackageReader(Trickle.Open(request.Mode, bytes), format, limits);
            foreach (Record record in reader.ReadRecords())
            {
                byte[] start = new byte[most ?? 0];
                records.Add(Words.Of(record.Attributes, record.Size, most is null
                    ? record.ToFlowFile().Content
                    : start[..record.Content.ReadAtLeast(start, start.Length, throwOnEndOfStream: false)]));
            }
        }

        await request.Say(Words.Counted(records));
    }

    public static async Task Pack(Request request)
    {
        Format format = request.Named<Format>();
        var stream = new MemoryStream();
        var buffer = new ArrayBufferWriter<byte>();
        using PackageWriter writer = request.Mode == "stream-pipe" ? PipeWriter.Create(stream).CreatePackageWriter(format) : new(stream, format);
        foreach (RecordWords words in request.Records())
        {
            try
            {
                if (request.Mode == "buffer")
                {
                    Package.Pack(words.ToFlowFile(), buffer, format);
                }
                else if (request.Mode == "stream-seek" && words.Size == words.Content.Length)
                {
                    writer.Write(words.ToFlowFile());
                }
                else if (request.Mode == "stream")
                {
                    writer.Write(new Record(new Attributes(words.Pairs), words.Size, new Trickle(words.Content)));
                }
                else
                {
                    await writer.WriteAsync(words.ToRecord());
                }

                await request.Say("ok");
            }
            catch (FlowFileException error)
            {
                await request.Say(Words.Of(error.Kind));
            }
        }

        await request.Say(Words.Of(request.Mode == "buffer" ? buffer.WrittenMemory : stream.ToArray()));
    }
}
