namespace Ffgen.Tests;

/// <summary>A source that cannot seek, and gives a few bytes for each read.</summary>
internal sealed class Trickle(byte[] bytes, int step = 1) : MemoryStream(bytes)
{
    public override bool CanSeek => false;

    public override int Read(byte[] buffer, int offset, int count) => base.Read(buffer, offset, Math.Min(count, step));

    public override int Read(Span<byte> buffer) => base.Read(buffer[..Math.Min(buffer.Length, step)]);
}
