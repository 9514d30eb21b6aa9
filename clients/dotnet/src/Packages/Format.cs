namespace Ffgen;

/// <summary>One of NiFi's package formats.</summary>
public enum Format
{
    /// <summary>The current format: what PackageFlowFile writes.</summary>
    V3,

    /// <summary>V3 without a signature.</summary>
    V2,

    /// <summary>A tar for each record.</summary>
    V1,
}
