package workbook.rdd;

import java.io.Serializable;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.TreeMap;

/**
 * An application's settings. Only {@code spark.default.parallelism} and the {@code N} of a master {@code local[N]} have
 * an effect, because the command line selects where the application runs. Not thread-safe.
 */
public final class SparkConf implements Serializable {
    static final String MASTER = "spark.master";
    static final String DEFAULT_PARALLELISM = "spark.default.parallelism";

    private static final long serialVersionUID = 1L;

    private final TreeMap<String, String> settings = new TreeMap<>();

    public SparkConf set(String key, String value) {
        settings.put(key, Objects.requireNonNull(value, () -> "the value of " + key + " is null"));
        return this;
    }

    public SparkConf setIfMissing(String key, String value) {
        return contains(key) ? this : set(key, value);
    }

    public SparkConf setMaster(String master) {
        return set(MASTER, master);
    }

    public SparkConf setAppName(String name) {
        return set("spark.app.name", name);
    }

    public boolean contains(String key) {
        return settings.containsKey(key);
    }

    /** Throws {@link NoSuchElementException} if {@code key} is not set. */
    public String get(String key) {
        String value = settings.get(key);
        if (value == null) {
            throw new NoSuchElementException(key + " is not set");
        }
        return value;
    }

    public String get(String key, String defaultValue) {
        return settings.getOrDefault(key, defaultValue);
    }
}
