package workbook.cli.command;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import workbook.testkit.Seeds;

/** Applies seeded random mutations to valid input. */
public final class InputMutator {
    private InputMutator() {}

    /** Checks mutants of a valid input. Each has a few substrings deleted, moved or replaced. */
    public static void checkMutations(
            int mutationCount, String validInput, List<String> replacements, Consumer<String> check) {
        Seeds.streamSeeds(mutationCount).forEach(seed -> {
            String text = mutateText(validInput, replacements, new SplittableRandom(seed));
            try {
                check.accept(text);
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                throw new AssertionError("Seed " + seed + " generates this input:\n" + text, e);
            }
        });
    }

    private static String mutateText(String validInput, List<String> replacements, RandomGenerator random) {
        StringBuilder text = new StringBuilder(validInput);
        for (int editCount = random.nextInt(1, 4); editCount > 0; editCount--) {
            int start = random.nextInt(text.length() + 1);
            int end = Math.min(
                    text.length(), start + random.nextInt(random.nextBoolean() ? 3 : 2 + validInput.length() / 10));
            String removedSpan = text.substring(start, end);
            text.delete(start, end);
            switch (random.nextInt(4)) {
                case 0 -> text.insert(random.nextInt(text.length() + 1), removedSpan);
                case 1 -> {}
                default -> text.insert(start, replacements.get(random.nextInt(replacements.size())));
            }
        }
        return text.toString();
    }
}
