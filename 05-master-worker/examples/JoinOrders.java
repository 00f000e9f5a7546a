import workbook.rdd.*;

/**
 * Appends the customer's columns to each order. Both inputs are CSV files without a header, whose first column is the
 * customer's id. An order of an unknown customer is omitted.
 */
public class JoinOrders {
    public static void main(String[] args) {
        if (args.length != 3) {
            throw new IllegalArgumentException("Expected the arguments CUSTOMERS ORDERS OUTPUT");
        }
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("JoinOrders"))) {
            JavaPairRDD<String, String> customers = spark.textFile(args[0]).mapToPair(JoinOrders::splitFirstColumn);
            JavaPairRDD<String, String> orders = spark.textFile(args[1]).mapToPair(JoinOrders::splitFirstColumn);
            JavaRDD<String> rows = orders.join(customers)
                    .map(row -> row._1() + "," + row._2()._1() + "," + row._2()._2());
            System.out.println(rows.toDebugString());
            rows.saveAsTextFile(args[2]);
        }
    }

    private static Tuple2<String, String> splitFirstColumn(String line) {
        int comma = line.indexOf(',');
        return new Tuple2<>(line.substring(0, comma), line.substring(comma + 1));
    }
}
