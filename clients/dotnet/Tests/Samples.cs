namespace Ffgen.Tests;

internal static class Samples
{
    private static readonly string[] Pieces = ["a", "key.", "0", "é", "漢", "😀", "\"", "\\", "\n", "\0", " ", "<&>"];

    public static FlowFile Small => FlowFile.CreateBuilder().WithAttribute("a", "b").WithContent("hi").Build();

    public static byte[] Hex(string digits) => Convert.FromHexString(digits.Replace(" ", ""));

    public static string NextText(this Random random)
    {
        int length = random.Next(50) == 0 ? random.Next(300) : random.Next(12);
        return string.Concat(random.GetItems(Pieces, length));
    }

    public static FlowFile NextFlowFile(this Random random, int mostContent = 40_000)
    {
        var attributes = new Attributes();
        for (int left = 1 + random.Next(random.Next(20) == 0 ? 200 : 6); left > 0; left--)
        {
            attributes["k" + random.NextText()] = random.NextText();
        }

        byte[] content = new byte[random.Next(random.Next(10) == 0 ? mostContent : 20)];
        random.NextBytes(content);
        return new FlowFile(attributes, content);
    }
}

/// <summary>A source that cannot seek, and gives a few bytes for each read.</summary>
internal sealed class Trickle(byte[] bytes, int step = 1) : MemoryStream(bytes)
{
    public override bool CanSeek => false;

    public override int Read(byte[] buffer, int offset, int count) => base.Read(buffer, offset, Math.Min(count, step));

    public override int Read(Span<byte> buffer) => base.Read(buffer[..Math.Min(buffer.Length, step)]);
}
