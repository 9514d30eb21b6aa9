using System.Reflection;
using System.Runtime.InteropServices;
using Ffgen.Tests;

// With no arguments, runs every public method of every class whose name ends in Tests.
if (args is ["fuzz", string seconds])
{
    DateTime end = DateTime.UtcNow.AddSeconds(int.Parse(seconds));
    while (DateTime.UtcNow < end)
    {
        FuzzTests.Fuzz(Random.Shared.Next(), 1000);
    }

    return 0;
}

MethodInfo[] tests =
[
    .. Assembly.GetExecutingAssembly().GetExportedTypes().Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
        .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)),
];
int failures = 0;
foreach (MethodInfo test in tests)
{
    try
    {
        var running = (Task?)test.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
        await (running ?? Task.CompletedTask).WaitAsync(TimeSpan.FromMinutes(2));
    }
    catch (Exception error)
    {
        failures++;
        Console.WriteLine($"FAIL {test.DeclaringType!.Name}.{test.Name}: {error}");
    }
}

Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests passed on {RuntimeInformation.FrameworkDescription}");
return failures == 0 ? 0 : 1;
