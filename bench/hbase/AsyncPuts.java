import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Semaphore;
import org.hbase.async.HBaseClient;
import org.hbase.async.PutRequest;

/** For each count on standard input, puts that many rows with asynchbase and prints the CPU time so far. */
public final class AsyncPuts {
  private static final int IN_FLIGHT = 5000;

  private AsyncPuts() {}

  public static void main(String[] args) throws Exception {
    var client = new HBaseClient(args[0]);
    client.setFlushInterval((short) 20);
    byte[] table = args[1].getBytes(StandardCharsets.UTF_8);
    byte[] family = {'f'};
    byte[] qualifier = {'q'};
    byte[] value = new byte[100];
    client.prefetchMeta(table).join();
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    var room = new Semaphore(IN_FLIGHT);
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      for (long i = 0, count = Long.parseLong(line); i < count; i++) {
        room.acquire();
        byte[] row = ByteBuffer.allocate(8).putLong(i * 0x9E3779B97F4A7C15L).array();
        client.put(new PutRequest(table, row, family, qualifier, value)).addBoth((Object outcome) -> {
          if (outcome instanceof Exception failure) {
            failure.printStackTrace();
            System.exit(1);
          }
          room.release();
          return null;
        });
      }
      client.flush();
      room.acquire(IN_FLIGHT);
      room.release(IN_FLIGHT);
      System.out.println(system.getProcessCpuTime());
    }
    System.exit(0);
  }
}
