package workbook.testkit;

import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.DirectMethodHandleDesc;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The methods of a class and of its nested classes, with the calls between them. Immutable. */
final class ClassCode {
    private static final Pattern THREAD_HANDOFF = Pattern.compile("java/lang/Thread(\\$Builder.*)?"
            + "\\.(<init>|start|unstarted|startVirtualThread)"
            + "|.*ThreadFactory\\.newThread|java/util/concurrent/\\w*Executor\\w*\\.(execute|submit)"
            + "|java/util/concurrent/CompletableFuture\\.(run|supply)Async");

    /** The key is the internal class name, a dot, the method name and the descriptor. */
    private final Map<String, MethodCode> methods = new LinkedHashMap<>();

    private final Class<?> type;

    ClassCode(Class<?> type) {
        this.type = type;
        for (Class<?> member : type.getNestMembers()) {
            if (member == type || member.getName().startsWith(type.getName() + "$")) {
                Bytecode.readMethods(member).forEach(method -> addMethod(member, method));
            }
        }
    }

    static String getInternalName(Class<?> type) {
        return type.getName().replace('.', '/');
    }

    static String getQualifiedName(InvokeInstruction call) {
        return call.owner().asInternalName() + "." + call.name().stringValue();
    }

    /** Whether {@code instruction} creates or starts a thread, or submits a task to an executor. */
    static boolean isThreadHandoff(Instruction instruction) {
        return instruction instanceof InvokeInstruction call
                && THREAD_HANDOFF.matcher(getQualifiedName(call)).matches();
    }

    Collection<MethodCode> getMethods() {
        return methods.values();
    }

    /** Returns every overload of the method {@code name} of the class itself. */
    List<MethodCode> getOverloads(String name) {
        List<MethodCode> overloads = methods.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(getInternalName(type) + "." + name + "("))
                .map(Map.Entry::getValue)
                .filter(method -> !method.isPrivate())
                .toList();
        if (overloads.isEmpty()) {
            throw new IllegalArgumentException(type.getSimpleName() + " declares no non-private method " + name);
        }
        return overloads;
    }

    /** Returns the method that {@code instruction} calls. Constructors are omitted: their object is not shared yet. */
    Optional<MethodCode> findCallee(Instruction instruction) {
        return instruction instanceof InvokeInstruction call && !call.name().equalsString("<init>")
                ? findMethod(getQualifiedName(call) + call.type().stringValue())
                : Optional.empty();
    }

    /** Returns {@code entryPoint} and everything that it calls or wraps in a lambda, transitively. */
    List<MethodCode> findReachableMethods(MethodCode entryPoint) {
        List<MethodCode> reachable = new ArrayList<>(List.of(entryPoint));
        for (int index = 0; index < reachable.size(); index++) {
            for (Instruction instruction : reachable.get(index).getInstructions()) {
                findCallee(instruction)
                        .or(() -> findTaskBody(instruction))
                        .filter(method -> !reachable.contains(method))
                        .ifPresent(reachable::add);
            }
        }
        return reachable;
    }

    /** Returns the lambdas and {@code run} methods that are passed directly to a thread or an executor. */
    List<MethodCode> findThreadBodies() {
        List<MethodCode> bodies = new ArrayList<>();
        for (MethodCode method : methods.values()) {
            for (int index = 0; index < method.getInstructions().size(); index++) {
                Optional<MethodCode> body =
                        findTaskBody(method.getInstructions().get(index));
                if (body.isPresent()
                        && method.findConsumingCall(index)
                                .filter(consumer -> isThreadHandoff(consumer.call()))
                                .isPresent()) {
                    bodies.add(body.get());
                }
            }
        }
        return bodies;
    }

    /** Returns the body of the lambda, method reference or {@code Runnable} that {@code instruction} creates. */
    private Optional<MethodCode> findTaskBody(Instruction instruction) {
        return switch (instruction) {
            case InvokeDynamicInstruction lambda
            when lambda.bootstrapArgs().size() > 1
                    && lambda.bootstrapArgs().get(1) instanceof DirectMethodHandleDesc body
                    && body.kind() != DirectMethodHandleDesc.Kind.CONSTRUCTOR -> {
                String owner = body.owner().descriptorString();
                yield findMethod(
                        owner.substring(1, owner.length() - 1) + "." + body.methodName() + body.lookupDescriptor());
            }
            case InvokeInstruction call
            when call.name().equalsString("<init>") -> findMethod(call.owner().asInternalName() + ".run()V");
            default -> Optional.empty();
        };
    }

    private Optional<MethodCode> findMethod(String key) {
        return Optional.ofNullable(methods.get(key));
    }

    private void addMethod(Class<?> owner, MethodModel method) {
        String key = getInternalName(owner) + "." + method.methodName().stringValue()
                + method.methodType().stringValue();
        method.code().ifPresent(code -> methods.put(key, new MethodCode(method, code)));
    }
}
