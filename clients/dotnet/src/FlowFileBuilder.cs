using Ffgen.Wire;

namespace Ffgen;

/// <summary>Builds a <see cref="FlowFile"/> in one expression.</summary>
public sealed class FlowFileBuilder
{
    private readonly Attributes _attributes;
    private ReadOnlyMemory<byte> _content;

    internal FlowFileBuilder(Attributes attributes, ReadOnlyMemory<byte> content) => (_attributes, _content) = (attributes, content);

    /// <summary>Sets an attribute.</summary>
    public FlowFileBuilder WithAttribute(string key, string value)
    {
        _attributes[key] = value;
        return this;
    }

    /// <summary>Sets several attributes.</summary>
    public FlowFileBuilder WithAttributes(IEnumerable<KeyValuePair<string, string>> attributes)
    {
        foreach ((string key, string value) in attributes)
        {
            _attributes[key] = value;
        }

        return this;
    }

    /// <summary>Removes an attribute, if it is there.</summary>
    public FlowFileBuilder WithoutAttribute(string key)
    {
        _attributes.Remove(key);
        return this;
    }

    /// <summary>Sets the content, without copying it.</summary>
    public FlowFileBuilder WithContent(ReadOnlyMemory<byte> content)
    {
        _content = content;
        return this;
    }

    /// <summary>Sets the content to some text, as UTF-8.</summary>
    public FlowFileBuilder WithContent(string text) => WithContent(Binding.TextToContent(text));

    /// <summary>Makes the FlowFile. The builder can go on to make others.</summary>
    public FlowFile Build() => new(new Attributes(_attributes), _content);
}
