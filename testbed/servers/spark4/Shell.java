import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.SparkSession;

/** Runs each line of standard input on Spark, with its cost-based planner on. Arguments: metastore, scratch folder. */
public class Shell {
    public static void main(String[] arguments) throws Exception {
        PrintStream out = System.out;
        System.setOut(System.err);
        SparkSession spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.cbo.enabled", "true")
                .config("spark.sql.shuffle.partitions", "2")
                .config("spark.sql.warehouse.dir", arguments[1] + "/warehouse")
                .config("spark.hadoop.hive.exec.scratchdir", arguments[1] + "/scratch")
                .config("spark.hadoop.hive.metastore.uris", arguments[0])
                .enableHiveSupport()
                .getOrCreate();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String sql = input.readLine(); sql != null; sql = input.readLine()) {
            try {
                spark.sql(sql).collectAsList().forEach(row -> out.println(row.mkString("\t")));
                out.println("-- done");
            } catch (Exception e) {
                e.printStackTrace();
                out.println(e + "\n-- failed");
            }
        }
    }
}
