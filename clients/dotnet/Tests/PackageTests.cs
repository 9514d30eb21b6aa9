using System.IO.Pipelines;

namespace Ffgen.Tests;

public static class PackageTests
{
    private const string PublicPackages = "../shared/corpus/packages";

    public static void WritesWhatNiFiWrites() =>
        Check.That(Package.Pack(Samples.Small).SequenceEqual(Samples.Hex("4E694669464633 0001 0001 61 0001 62 0000000000000002 6869")));

    public static async Task RandomPackagesSurviveEveryPath()
    {
        var random = new Random(4);
        for (int round = 0; round < 90; round++)
        {
            var format = (Format)(round % 3);
            FlowFile[] flowFiles = [.. Enumerable.Range(0, 1 + random.Next(4)).Select(_ => random.NextFlowFile(mostContent: 200_000))];
            foreach (FlowFile flowFile in format == Format.V1 ? flowFiles : [])
            {
                flowFile.Attributes = new Attributes(flowFile.Attributes.Where(pair => !(pair.Key + pair.Value).Any(c => c is '\0' or >= '\ud800')));
            }

            byte[] bytes = Package.Pack(flowFiles, format);
            var copy = new MemoryStream();
            await using (var writer = new PackageWriter(copy, format))
            {
                await foreach (Record record in new PackageReader(new Trickle(bytes, 1 + random.Next(5000)), format).ReadRecordsAsync())
                {
                    await writer.WriteAsync(record);
                }
            }

            Check.That(copy.ToArray().SequenceEqual(bytes));
            Check.That(Package.Unpack(bytes, format).SequenceEqual(flowFiles));
            Check.That(new PackageReader(new MemoryStream(bytes), format).ReadFlowFiles().SequenceEqual(flowFiles));
        }
    }

    public static void PublicV3PackagesKeepEveryByte()
    {
        if (!Directory.Exists(PublicPackages))
        {
            Console.WriteLine($"skipped: there is no {PublicPackages}");
            return;
        }

        byte[][] packages = [.. Directory.GetFiles(PublicPackages).Select(File.ReadAllBytes).Where(bytes => bytes.AsSpan().StartsWith("NiFiFF3"u8))];
        Check.That(packages.Length > 0 && packages.All(bytes => Package.Pack(Package.Unpack(bytes)).SequenceEqual(bytes)));
    }

    public static async Task ARecordComesBeforeItsContentAndAWaitCanBeCancelled()
    {
        var pipe = new Pipe();
        using var cancellation = new CancellationTokenSource();
        await pipe.Writer.WriteAsync(Package.Pack(Samples.Small).AsMemory(..^2));
        await using IAsyncEnumerator<Record> records = pipe.Reader.ReadRecordsAsync(cancellationToken: cancellation.Token).GetAsyncEnumerator();
        Check.That(await records.MoveNextAsync() && records.Current.Size == 2);
        Task waiting = records.MoveNextAsync().AsTask();
        await cancellation.CancelAsync();
        await Check.ThrowsAsync<OperationCanceledException>(() => waiting);
    }

    public static void ContentIsUnusableOnceTheReaderHasMovedOn()
    {
        using var reader = new PackageReader(Package.Pack([Samples.Small, Samples.Small]));
        Record first = reader.Read()!;
        Record second = reader.Read()!;
        Check.Refuses(ErrorKind.Unusable, () => first.Content.ReadByte());
        Check.Equal(Samples.Small, second.ToFlowFile());
        Check.That(reader.Read() is null && reader.Read() is null);
    }

    public static void ACutNamesItsRecordAndOffset() => Check.Equal(
        "record 2, content, offset 49: truncated: the input ends 1 byte early",
        Check.Throws<FlowFileException>(() => Package.Unpack(Package.Pack([Samples.Small, Samples.Small]).AsSpan(..^1))).Message);

    public static void ContentOfTheWrongSizeLeavesTheRecordIncomplete()
    {
        foreach (Format format in Enum.GetValues<Format>())
        {
            foreach ((int declared, int actual) in new[] { (0, 1), (5, 4), (65_536, 65_537), (200_000, 300_000) })
            {
                var output = new MemoryStream();
                using var writer = new PackageWriter(output, format);
                Check.Refuses(ErrorKind.ContentSize, () => writer.Write(new Record(Samples.Small.Attributes, declared, new MemoryStream(new byte[actual]))));
                Check.Refuses(ErrorKind.Unusable, () => writer.Write(Samples.Small));
                Check.Refuses(ErrorKind.Truncated, () => Package.Unpack(output.ToArray(), format));
            }
        }
    }

    // Walking the header anew for each byte would take hours.
    public static void AWideHeaderCanTrickleIn()
    {
        var wide = new FlowFile(new(Enumerable.Range(0, 50_000).Select(i => KeyValuePair.Create($"k{i}", "v"))), default);
        Check.Equal(wide, new PackageReader(new Trickle(Package.Pack(wide))).Read()!.ToFlowFile());
        Check.Equal(wide, ThriftCodec.Read<FlowFile>(new Trickle(wide.Encode(Protocol.Compact)), Protocol.Compact));
    }
}
