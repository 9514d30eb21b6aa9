using System.Buffers;
using System.IO.Pipelines;
using Ffgen.Wire;

namespace Ffgen.Tests;

public static class ThriftTests
{
    public static async Task RandomValuesSurviveEveryPath()
    {
        var random = new Random(2);
        for (int round = 0; round < 150; round++)
        {
            var protocol = (Protocol)(round % 3);
            var value = new RecordSet { FlowFiles = [.. Enumerable.Range(0, random.Next(4)).Select(_ => random.NextFlowFile())] };
            byte[] bytes = value.Encode(protocol);
            (var buffer, var stream) = (new ArrayBufferWriter<byte>(1 + random.Next(30_000)), new MemoryStream());
            value.Encode(buffer, protocol);
            await value.WriteToAsync(stream, protocol);
            Check.That(buffer.WrittenSpan.SequenceEqual(bytes) && stream.ToArray().SequenceEqual(bytes));
            Check.Equal(value, ThriftCodec.Decode<RecordSet>(bytes, protocol));
            Check.Equal(value, ThriftCodec.Borrow<RecordSet>(bytes, protocol));
            Check.Equal(value, await ThriftCodec.ReadAsync<RecordSet>(new Trickle(bytes, 1 + random.Next(99)), protocol));
        }
    }

    public static async Task AReadTakesOneValueAndNoMore()
    {
        foreach (Protocol protocol in Enum.GetValues<Protocol>())
        {
            byte[] bytes = [.. Samples.Small.Encode(protocol), 42];
            foreach (Stream input in new[] { new MemoryStream(bytes), new Trickle(bytes, step: 1000) })
            {
                Check.Equal((Samples.Small, 42), (ThriftCodec.Read<FlowFile>(input, protocol), input.ReadByte()));
            }

            var pipe = new Pipe();
            Samples.Small.Encode(pipe.Writer, protocol);
            await pipe.Writer.FlushAsync();
            Check.Equal(Samples.Small, await pipe.Reader.ReadThriftAsync<FlowFile>(protocol));
        }
    }

    public static void OnlyBorrowSharesTheInput()
    {
        byte[] bytes = Samples.Small.Encode();
        (FlowFile owned, FlowFile borrowed) = (ThriftCodec.Decode<FlowFile>(bytes), ThriftCodec.Borrow<FlowFile>(bytes));
        Array.Clear(bytes);
        Check.Equal(Samples.Small, owned);
        Check.Equal(0, borrowed.Content.Span[0]);
    }

    public static void ARefusedValueLeavesTheBufferAlone()
    {
        var buffer = new ArrayBufferWriter<byte>();
        var value = new RecordSet { FlowFiles = [new(new(), new byte[100_000]), new(null!, default)] };
        Check.Equal("flowFiles[1].attributes: missing_field: the field has no value", Check.Throws<FlowFileException>(() => value.Encode(buffer)).Message);
        Check.Equal(0, buffer.WrittenCount);
    }

    public static void ADeclaredLengthSetsNoMemoryAside()
    {
        foreach (string hex in new[] { "0b 000f 3fffffff", "0d 0003 0b0b 000f0000", "0b 000f 7fffffff" })
        {
            Check.That(Check.Allocated(() => Check.Throws<FlowFileException>(() => ThriftCodec.Read<FlowFile>(new Trickle(Samples.Hex(hex))))) < 1 << 20);
        }
    }

    public static void HotPathsAllocateLittle()
    {
        var attributes = new Attributes(Enumerable.Range(0, 10).Select(i => KeyValuePair.Create($"attribute.{i}", $"value number {i}")));
        var request = new FlowFileRequest { Id = 1, FlowFile = new(attributes, new byte[1024]) };
        var buffer = new ArrayBufferWriter<byte>(1 << 20);
        foreach (Protocol protocol in Enum.GetValues<Protocol>())
        {
            byte[] bytes = request.Encode(protocol);
            Check.Equal(0, Check.Allocated(() => request.Encode(buffer, protocol)));
            Check.That(Check.Allocated(() => ThriftCodec.Decode<FlowFileRequest>(bytes, protocol)) < 2048);
        }

        Check.Equal(0, Check.Allocated(() => Package.Pack(request.FlowFile, buffer)));
    }

    // The texts are those of Java's Double.toString.
    public static void DoublesHaveJavasLayout()
    {
        foreach (string text in "0.0 -0.0 1.0 0.001 9.99E-4 1.0E-4 -1.25E-5 9999999.0 1.0E7 1.23456789E8 1.0E15 1.0E21 0.30000000000000004 1.7976931348623157E308 NaN -Infinity".Split(' '))
        {
            Check.Equal(text, AttributeText.Format(double.Parse(text, System.Globalization.CultureInfo.InvariantCulture)));
        }

        var random = new Random(3);
        for (int round = 0; round < 20_000; round++)
        {
            double value = round % 2 == 0 ? BitConverter.Int64BitsToDouble(random.NextInt64()) : -random.Next(1000) * Math.Pow(10, random.Next(-9, 20));
            Check.Equal(value, AttributeText.ParseDouble(System.Text.Encoding.ASCII.GetBytes(AttributeText.Format(value))));
        }
    }

    public static void ValuesAreReadable() => Check.Equal(
        """FlowFileReply { ResponseCode = Retry, Id = 7, FlowFile = FlowFile { Attributes = {"a": "b"}, Content = 0x6869 } }""",
        new FlowFileReply { ResponseCode = ResponseCode.Retry, Id = 7, FlowFile = Samples.Small }.ToString());
}
