namespace Ffgen.Tests;

public static class AttributesTests
{
    public static void BehaveLikeAnOrderedList()
    {
        var random = new Random(1);
        foreach (int variety in new[] { 3, 40, 600 })
        {
            string[] keys = [.. Enumerable.Range(0, variety).Select(i => random.NextText() + i)];
            var attributes = new Attributes();
            List<KeyValuePair<string, string>> model = [];
            for (int step = 0; step < 4000; step++)
            {
                (string key, string value) = (keys[random.Next(variety)], random.NextText());
                int place = model.FindIndex(pair => pair.Key == key);
                Check.Equal(place < 0 ? null : model[place].Value, attributes.GetValueOrDefault(key));
                switch (random.Next(40))
                {
                    case < 8:
                        Check.Equal(model.RemoveAll(pair => pair.Key == key) > 0, attributes.Remove(key));
                        break;
                    case 8:
                        attributes = ThriftCodec.Decode<FlowFile>(new FlowFile(attributes, default).Encode(Protocol.Compact), Protocol.Compact).Attributes;
                        break;
                    case 9:
                        attributes = new Attributes(attributes);
                        break;
                    default:
                        attributes[key] = value;
                        model.RemoveAll(pair => pair.Key == key);
                        model.Insert(place < 0 ? model.Count : place, new(key, value));
                        break;
                }
            }

            Check.That(attributes.SequenceEqual(model));
        }
    }

    public static void ARepeatedKeyKeepsItsPlaceAndTakesTheLastValue()
    {
        byte[] package = Samples.Hex("0003 0001 61 0001 31  0001 62 0001 32  0001 61 0001 33 0000000000000000");
        Check.Equal("""{"a": "3", "b": "2"}""", Package.Unpack(package, Format.V2)[0].Attributes.ToString());
    }

    // The byte C3 needs one from 80 to BF after it, which in the compact protocol a long string's length could supply.
    public static void BadTextIsFoundBesideStringsOfAnyLength()
    {
        int[] lengths = [1, 127, 128, 169, 300];
        foreach (int[] sizes in lengths.SelectMany(_ => lengths, (first, second) => new[] { first, second, first, second }))
        {
            for (int bad = 0; bad < sizes.Length; bad++)
            {
                string[] texts = [.. sizes.Select((size, i) => new string((char)('a' + i), size - 1) + (i == bad ? '~' : (char)('a' + i)))];
                var flowFile = new FlowFile(new() { [texts[0]] = texts[1], [texts[2]] = texts[3] }, default);
                Check.Refuses(ErrorKind.InvalidText, () => ThriftCodec.Decode<FlowFile>(Spoiled(flowFile.Encode(Protocol.Compact)), Protocol.Compact));
                Check.Refuses(ErrorKind.InvalidText, () => new PackageReader(new Trickle(Spoiled(Package.Pack(flowFile)), step: 50)).Read());
            }
        }

        static byte[] Spoiled(byte[] bytes) => [.. bytes.Select(value => value == '~' ? (byte)0xC3 : value)];
    }

    public static void EqualityIgnoresOrder()
    {
        (Attributes first, Attributes second) = (new() { ["a"] = "1", ["b"] = "2" }, new() { ["b"] = "2", ["a"] = "1" });
        Check.Equal((first, first.GetHashCode()), (second, second.GetHashCode()));
        second["a"] = "3";
        Check.That(!first.Equals(second));
    }

    public static void BadTextIsRefusedAndChangesNothing()
    {
        var attributes = new Attributes { ["a"] = "b" };
        Check.Refuses(ErrorKind.InvalidText, () => attributes["a"] = "\ud800");
        Check.Refuses(ErrorKind.InvalidValue, () => attributes["a"] = null!);
        Check.Equal("b", attributes["a"]);
    }

    public static void ReplacedValuesAreNotKept()
    {
        var attributes = new Attributes();
        for (int i = 0; i < 10_000; i++)
        {
            attributes["counter"] = $"value number {i}";
        }

        Check.AtMost(1000, Check.Allocated(() => _ = new Attributes(attributes)));
    }

    public static void ABuilderDoesNotChangeWhatItHasBuilt()
    {
        FlowFileBuilder builder = Samples.Small.ToBuilder();
        FlowFile first = builder.Build();
        Check.Equal("c", builder.WithoutAttribute("a").WithAttribute("c", "d").Build().Attributes.Keys.Single());
        Check.Equal(Samples.Small, first);
    }
}
