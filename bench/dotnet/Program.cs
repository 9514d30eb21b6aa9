using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

// Bench INPUTS prints the samples of every row. It runs itself, as Bench INPUTS ROW, for each fork.
const int Iterations = 3;
Dictionary<string, Func<Action<int>>> rows = Rows.All(args[0]);
if (args.Length == 1)
{
    var filter = new Regex(Environment.GetEnvironmentVariable("BENCH_FILTER") ?? "");
    foreach (string row in rows.Keys.Where(row => filter.IsMatch(row[..row.LastIndexOf('/')])))
    {
        for (int fork = Setting("BENCH_FORKS", 2); fork > 0; fork--)
        {
            // With no delay before calls are counted, the optimizing compiler is done within the warm-up.
            var start = new ProcessStartInfo(Environment.ProcessPath!, [typeof(Rows).Assembly.Location, args[0], row]);
            start.Environment["DOTNET_TC_CallCountingDelayMs"] = "0";
            using Process child = Process.Start(start)!;
            child.WaitForExit();
            if (child.ExitCode != 0)
            {
                return 1;
            }
        }
    }

    return 0;
}

Action<int> operation = rows[args[1]]();
var length = TimeSpan.FromMilliseconds(Setting("BENCH_MS", 200));
for (int iteration = -Iterations; iteration < Iterations; iteration++)
{
    long allocated = GC.GetAllocatedBytesForCurrentThread();
    var clock = Stopwatch.StartNew();
    long count = 0;
    while (clock.Elapsed < length)
    {
        count += Run(operation, 16 * (int)Math.Clamp(count / 256, 1, 64));
    }

    (double time, double bytes) = (clock.Elapsed.TotalNanoseconds / count, (GC.GetAllocatedBytesForCurrentThread() - allocated) / (double)count);
    if (iteration >= 0)
    {
        string allocation = args[1].StartsWith("exchange", StringComparison.Ordinal) ? "" : $"\t{(long)bytes}"; // it allocates on other threads too
        Console.WriteLine(FormattableString.Invariant($"dotnet\t{args[1].Replace('/', '\t')}\t{time:F1}{allocation}"));
    }
}

return 0;

static int Setting(string name, int usual) => int.TryParse(Environment.GetEnvironmentVariable(name), out int value) ? value : usual;

[MethodImpl(MethodImplOptions.NoInlining)]
static int Run(Action<int> operation, int times)
{
    for (int turn = 0; turn < times; turn++)
    {
        operation(turn);
    }

    return times;
}
