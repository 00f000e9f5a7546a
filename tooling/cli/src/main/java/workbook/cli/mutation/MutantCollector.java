package workbook.cli.mutation;

import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import workbook.cli.files.ContentHasher;
import workbook.cli.source.SourceFile;

/** Turns edits of one file's syntax tree into mutants with stable ids. Not thread-safe. */
final class MutantCollector {
    private static final int HASH_LENGTH = 4;

    private final Trees trees;
    private final TreePath unit;
    private final SourceFile file;
    private final IntPredicate isMutableLine;
    private final List<Mutant> mutants = new ArrayList<>();
    private final Map<String, Integer> idCounts = new HashMap<>();

    MutantCollector(Trees trees, TreePath unit, SourceFile file, IntPredicate isMutableLine) {
        this.trees = trees;
        this.unit = unit;
        this.file = file;
        this.isMutableLine = isMutableLine;
    }

    List<Mutant> getMutants() {
        return mutants;
    }

    /** Returns the source text of {@code tree}, which is empty if the compiler generated it. */
    String getText(Tree tree) {
        return getEnd(tree) < 0 ? "" : file.text().substring(getStart(tree), getEnd(tree));
    }

    /** Returns the source text from the start of {@code tree} to the start of its {@code child}. */
    String getTextBefore(Tree tree, Tree child) {
        return file.text().substring(getStart(tree), getStart(child));
    }

    /** Returns the source text from the end of {@code child} to the end of {@code tree}. */
    String getTextAfter(Tree tree, Tree child) {
        return file.text().substring(getEnd(child), getEnd(tree));
    }

    void addMutant(String operator, TreePath path, String replacement) {
        addMutant(operator, path, path.getLeaf(), path.getLeaf(), replacement);
    }

    /** Replaces the trees from {@code first} to {@code last}, if both start on mutable lines. */
    void addMutant(String operator, TreePath context, Tree first, Tree last, String replacement) {
        if (!isMutable(first) || !isMutable(last)) {
            return;
        }
        String text = file.text();
        String hash = new ContentHasher()
                .update(file.getClassName())
                .update(removeLayout(text.substring(getStart(first), getEnd(last))))
                .update(removeLayout(replacement))
                .toHexDigest();
        String id = operator + "-" + getMemberName(context) + "-" + hash.substring(0, HASH_LENGTH);
        int count = idCounts.merge(id, 1, Integer::sum);
        String mutated = text.substring(0, getStart(first)) + replacement + text.substring(getEnd(last));
        mutants.add(new Mutant(count == 1 ? id : id + "-" + count, file, new SourceFile(file.path(), mutated)));
    }

    private boolean isMutable(Tree tree) {
        return getEnd(tree) >= 0
                && isMutableLine.test(
                        (int) unit.getCompilationUnit().getLineMap().getLineNumber(getStart(tree)));
    }

    private static String removeLayout(String code) {
        return code.replaceAll("//.*|\\s", "");
    }

    /** Returns the name of the outermost method or field that contains {@code path}. */
    private static String getMemberName(TreePath path) {
        String name = "initializer";
        for (Tree tree : path) {
            if (tree instanceof MethodTree method) {
                name = method.getName().toString().replace("<init>", "constructor");
            } else if (tree instanceof VariableTree variable) {
                name = variable.getName().toString();
            }
        }
        return name;
    }

    private int getStart(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(unit.getCompilationUnit(), tree);
    }

    private int getEnd(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit.getCompilationUnit(), tree);
    }
}
