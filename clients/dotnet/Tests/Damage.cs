namespace Ffgen.Tests;

internal static class Damage
{
    private static readonly byte[] Telling = [0, 1, 2, 8, 11, 12, 13, 15, 0x7F, 0x80, 0xFF, .. "{}[]\",:\\u-="u8];

    /// <summary>Cuts the bytes, or drops, adds or changes one, up to three times.</summary>
    public static byte[] Damaged(this Random random, byte[] valid)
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
