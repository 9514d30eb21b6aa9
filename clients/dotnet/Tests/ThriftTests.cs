using System.Buffers;
using System.IO.Pipelines;
using Ffgen.Wire;
using Kinds;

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

    public static void RandomValuesOfEveryKindSurvive()
    {
        var random = new Random(7);
        for (int round = 0; round < 600; round++)
        {
            (var protocol, Tree tree) = ((Protocol)(round % 3), random.NextTree());
            Check.Equal(tree, ThriftCodec.Decode<Tree>(tree.Encode(protocol), protocol));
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

    public static void AShortThatIsTooLargeIsMalformedOnAStreamToo() =>
        Check.Refuses(ErrorKind.Malformed, () => ThriftCodec.Read<Scalars>(new Trickle(Samples.Hex("34 b3e08015 00")), Protocol.Compact));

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
