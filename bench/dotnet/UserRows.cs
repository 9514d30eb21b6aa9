using Ffgen.Wire;

/// <summary>The rows of a type from a public IDL file.</summary>
internal static class UserRows
{
    public static void Add<T>(Dictionary<string, Func<Action<int>>> rows, string inputs, string size)
        where T : IThriftValue<T>
    {
        foreach (Protocol protocol in Enum.GetValues<Protocol>())
        {
            string name = protocol.ToString().ToLowerInvariant();
            T Value() => ThriftCodec.Decode<T>(File.ReadAllBytes(Path.Combine(inputs, size + ".bin")));
            rows[$"{name}-encode/{size}/ours"] = () =>
            {
                T value = Value();
                return _ => value.Encode(Rows.Emptied(), protocol);
            };
            rows[$"{name}-decode/{size}/ours"] = () =>
            {
                byte[] bytes = Value().Encode(protocol);
                return _ => Rows.Sink = ThriftCodec.Decode<T>(bytes, protocol);
            };
        }
    }
}
