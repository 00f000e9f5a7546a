package workbook.rdd.internal;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import workbook.rdd.spi.Derivation;
import workbook.rdd.spi.Rdd;

/** Formats a lineage graph as a tree, with each stage indented and preceded by its partition count. Not thread-safe. */
public final class LineageFormatter {
    private final List<String> lines = new ArrayList<>();
    private final Set<Rdd<?>> visited = new HashSet<>();

    private LineageFormatter() {}

    public static String formatLineage(Rdd<?> rdd) {
        LineageFormatter formatter = new LineageFormatter();
        formatter.addStage(rdd, "", "");
        return String.join("\n", formatter.lines);
    }

    private void addStage(Rdd<?> rdd, String firstPrefix, String indent) {
        addDataset(rdd, firstPrefix + "(" + rdd.getPartitionCount() + ") ", indent);
    }

    private void addDataset(Rdd<?> rdd, String prefix, String indent) {
        // Repeating the ancestors of a shared dataset could make the text exponentially long.
        boolean firstVisit = visited.add(rdd);
        lines.add(prefix + rdd + (rdd.isCached() ? " (cached)" : "") + (firstVisit ? "" : " (see above)"));
        if (firstVisit) {
            for (Rdd<?> parent : rdd.getDerivation().parents()) {
                if (rdd.getDerivation() instanceof Derivation.Shuffle) {
                    addStage(parent, indent + " +-", indent + "   ");
                } else {
                    addDataset(parent, indent + " |  ", indent);
                }
            }
        }
    }
}
