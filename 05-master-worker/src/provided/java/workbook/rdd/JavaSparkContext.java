package workbook.rdd;

import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.rdd.internal.TextInput;
import workbook.rdd.spi.ApplicationEnvironment;
import workbook.rdd.spi.BroadcastValue;
import workbook.rdd.spi.Rdd;

/** An application's entry point, which creates RDDs from files and lists. Thread-safe. */
public final class JavaSparkContext implements Closeable {
    /** Independent of the cluster's size, so that an application writes the same part files everywhere. */
    private static final int DEFAULT_PARALLELISM = 2;

    private static final Pattern LOCAL_MASTER = Pattern.compile("local(?:\\[(\\d+)(?:\\s*,\\s*\\d+)?])?");

    private final ApplicationEnvironment environment = ApplicationEnvironment.getCurrent();
    private final boolean parallelismConfigured;
    private final int defaultParallelism;
    private volatile boolean stopped;

    public JavaSparkContext() {
        this(new SparkConf());
    }

    public JavaSparkContext(String master, String appName) {
        this(master, appName, new SparkConf());
    }

    public JavaSparkContext(String master, String appName, SparkConf conf) {
        this(conf.setMaster(master).setAppName(appName));
    }

    public JavaSparkContext(SparkConf conf) {
        this.parallelismConfigured = conf.contains(SparkConf.DEFAULT_PARALLELISM);
        this.defaultParallelism = Partitioner.requirePositive(readParallelism(conf));
    }

    private static int readParallelism(SparkConf conf) {
        if (conf.contains(SparkConf.DEFAULT_PARALLELISM)) {
            return Integer.parseInt(conf.get(SparkConf.DEFAULT_PARALLELISM).strip());
        }
        Matcher localMaster = LOCAL_MASTER.matcher(conf.get(SparkConf.MASTER, ""));
        if (!localMaster.matches()) {
            return DEFAULT_PARALLELISM;
        }
        return localMaster.group(1) == null ? 1 : Integer.parseInt(localMaster.group(1));
    }

    public Integer defaultParallelism() {
        return defaultParallelism;
    }

    public Integer defaultMinPartitions() {
        return Math.min(defaultParallelism, 2);
    }

    public JavaRDD<String> textFile(String path) {
        return textFile(path, defaultMinPartitions());
    }

    /**
     * Returns the lines of UTF-8 text files, without their line terminators.
     *
     * @param path a comma-separated list of files, directories and globs. A {@code .gz} file is decompressed.
     * @param minPartitions a target: neither a line nor a compressed file is divided
     */
    public JavaRDD<String> textFile(String path, int minPartitions) {
        return new JavaRDD<>(this, TextInput.readLines(getEnvironment(), path, minPartitions), null);
    }

    public JavaPairRDD<String, String> wholeTextFiles(String path) {
        return wholeTextFiles(path, defaultMinPartitions());
    }

    /** Like {@link #textFile(String, int)}, but returns one pair per file: its qualified path and its whole text. */
    public JavaPairRDD<String, String> wholeTextFiles(String path, int minPartitions) {
        return new JavaPairRDD<>(this, TextInput.readFiles(getEnvironment(), path, minPartitions, Tuple2::new), null);
    }

    public <T> JavaRDD<T> parallelize(List<T> list) {
        return parallelize(list, defaultParallelism);
    }

    /** Returns a copy of {@code list}, divided into {@code numSlices} consecutive ranges of nearly equal size. */
    public <T> JavaRDD<T> parallelize(List<T> list, int numSlices) {
        Partitioner.requirePositive(numSlices);
        long size = list.size();
        List<List<T>> slices = new ArrayList<>();
        for (int index = 0; index < numSlices; index++) {
            int start = (int) (index * size / numSlices);
            int end = (int) ((index + 1) * size / numSlices);
            slices.add(new ArrayList<>(list.subList(start, end)));
        }
        return new JavaRDD<>(this, Rdd.ofSlices(getEnvironment().backend(), "parallelize", slices), null);
    }

    public <K, V> JavaPairRDD<K, V> parallelizePairs(List<Tuple2<K, V>> list) {
        return JavaPairRDD.fromJavaRDD(parallelize(list));
    }

    public <K, V> JavaPairRDD<K, V> parallelizePairs(List<Tuple2<K, V>> list, int numSlices) {
        return JavaPairRDD.fromJavaRDD(parallelize(list, numSlices));
    }

    public <T> Broadcast<T> broadcast(T value) {
        return new Broadcast<>(new BroadcastValue<>(getEnvironment().backend().createId(), value));
    }

    /** Has no effect, because the engine writes no log. Many Spark programs call it. */
    public void setLogLevel(String logLevel) {}

    /** Makes later actions throw {@link IllegalStateException}. The executors are released when {@code main} ends. */
    public void stop() {
        stopped = true;
    }

    @Override
    public void close() {
        stop();
    }

    ApplicationEnvironment getEnvironment() {
        if (stopped) {
            throw new IllegalStateException("The JavaSparkContext has been stopped");
        }
        return environment;
    }

    /** Spark's rule: reuse the partitioner with the most partitions, unless a parent has ten times as many. */
    Partitioner selectPartitioner(JavaRDDLike<?, ?>... parents) {
        int maxPartitions = 0;
        Partitioner existing = null;
        for (JavaRDDLike<?, ?> parent : parents) {
            maxPartitions = Math.max(maxPartitions, parent.getNumPartitions());
            if (parent.partitioner != null
                    && (existing == null || parent.getNumPartitions() > existing.numPartitions())) {
                existing = parent.partitioner;
            }
        }
        int defaultCount = parallelismConfigured ? defaultParallelism : maxPartitions;
        return existing != null
                        && (10L * existing.numPartitions() > maxPartitions || existing.numPartitions() >= defaultCount)
                ? existing
                : new HashPartitioner(defaultCount);
    }
}
