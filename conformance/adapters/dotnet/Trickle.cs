/// <summary>A source that cannot seek, and gives a few bytes for each read. The SDK's tests use it too.</summary>
internal sealed class Trickle(byte[] bytes, int step = 1) : MemoryStream(bytes)
{
    public override bool CanSeek => false;

    public static Stream Open(string mode, byte[] bytes) => mode == "stream-seek" ? new MemoryStream(bytes) : new Trickle(bytes);

    public override int Read(byte[] buffer, int offset, int count) => base.Read(buffer, offset, Math.Min(count, step));

    public override int Read(Span<byte> buffer) => base.Read(buffer[..Math.Min(buffer.Length, step)]);
}
