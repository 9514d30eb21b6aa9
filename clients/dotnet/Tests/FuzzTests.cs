namespace Ffgen.Tests;

/// <summary>The fuzz target of all six codecs. <c>make fuzz-dotnet</c> runs it with fresh seeds.</summary>
public static class FuzzTests
{
    private static readonly byte[] Telling = [0, 1, 2, 8, 11, 12, 13, 15, 0x7F, 0x80, 0xFF, .. "{}[]\",:\\u-="u8];

    public static void DamagedInputIsReadAlikeFromBuffersAndStreams() => Fuzz(seed: 5, rounds: 3000);

    internal static void Fuzz(int seed, int rounds)
    {
        var random = new Random(seed);
        for (int round = 0; round < rounds; round++)
        {
            (var protocol, var format) = ((Protocol)(round % 3), (Format)(round % 3));
            var value = new RecordSet { FlowFiles = [format == Format.V1 ? Samples.Small : random.NextFlowFile(mostContent: 50), Samples.Small] };
            byte[] input = Mutate(random, round % 2 == 0 ? value.Encode(protocol) : Package.Pack(value.FlowFiles, format));
            var stream = new Trickle(input, 1 + random.Next(40));
            try
            {
                if (round % 2 == 0)
                {
                    // A stream may go on after its value, so the buffer gets only what the stream gave.
                    string streamed = Outcome(() => ThriftCodec.Read<RecordSet>(stream, protocol), out bool accepted);
                    Check.Equal(Outcome(() => ThriftCodec.Decode<RecordSet>(input.AsSpan(0, accepted ? (int)stream.Position : input.Length), protocol), out _), streamed);
                }
                else
                {
                    Check.Equal(
                        Outcome(() => new() { FlowFiles = Package.Unpack(input, format) }, out _),
                        Outcome(() => new() { FlowFiles = [.. new PackageReader(stream, format).ReadFlowFiles()] }, out _));
                }
            }
            catch (Exception error)
            {
                throw new InvalidDataException($"seed {seed}, {(round % 2 == 0 ? protocol : format)}: {Convert.ToHexString(input)}", error);
            }
        }
    }

    private static string Outcome(Func<RecordSet> read, out bool accepted)
    {
        accepted = false;
        try
        {
            string outcome = Convert.ToHexString(read().Encode());
            accepted = true;
            return outcome;
        }
        catch (FlowFileException error)
        {
            return $"{error.Kind} in record {error.Record} at {error.Path}";
        }
    }

    private static byte[] Mutate(Random random, byte[] valid)
    {
        List<byte> bytes = [.. valid];
        for (int left = 1 + random.Next(3); left > 0 && bytes.Count > 0; left--)
        {
            int at = random.Next(bytes.Count);
            byte value = random.Next(2) == 0 ? Telling[random.Next(Telling.Length)] : (byte)random.Next(256);
            switch (random.Next(8))
            {
                case 0:
                    bytes.RemoveRange(at, bytes.Count - at);
                    break;
                case 1:
                    bytes.RemoveAt(at);
                    break;
                case 2:
                    bytes.Insert(at, value);
                    break;
                default:
                    bytes[at] = value;
                    break;
            }
        }

        return [.. bytes];
    }
}
