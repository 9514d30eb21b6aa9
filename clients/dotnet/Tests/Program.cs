using System.Reflection;
using System.Runtime.InteropServices;
using Ffgen.Tests;

if (args is ["fuzz", string seconds])
{
    DateTime end = DateTime.UtcNow.AddSeconds(int.Parse(seconds));
    while (DateTime.UtcNow < end)
    {
        await FuzzTests.FuzzAll(Random.Shared.Next());
    }

    return 0;
}

// A test is a public method of a class whose name ends in Tests.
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
