package workbook.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The {@code programs} benchmarks run the examples on Spark through the same class. */
class SparkProgramTest {
    @Test
    void rewritesEachSingleTypeImport() {
        assertThat(SparkProgram.rewriteImports("""
                import java.util.List;
                import workbook.rdd.Optional;
                import workbook.rdd.Tuple2;
                import workbook.rdd.Partitioner;
                import workbook.rdd.PairFunction;
                """)).isEqualTo("""
                import java.util.List;
                import org.apache.spark.api.java.Optional;
                import scala.Tuple2;
                import org.apache.spark.Partitioner;
                import org.apache.spark.api.java.function.PairFunction;
                """);
    }

    @Test
    void preservesLineNumbers() {
        String rewritten = SparkProgram.rewriteImports("import\n  workbook.rdd.*;\nclass App {}");

        assertThat(rewritten).contains("import scala.Tuple2;").doesNotContain("workbook");
        assertThat(rewritten.lines().toList().indexOf("class App {}")).isEqualTo(2);
    }
}
