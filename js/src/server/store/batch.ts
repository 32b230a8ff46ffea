import { setImmediate } from "node:timers/promises";

/**
 * Collects the calls of one turn of the event loop into one call of `runBatch`, which returns a result for each input.
 * Under load, many requests then share one statement or one commit.
 */
export function createBatcher<Input, Output>(
  runBatch: (inputs: Input[]) => Promise<Output[]>,
): (input: Input) => Promise<Output> {
  let batch: { inputs: Input[]; outputs: Promise<Output[]> } | undefined;
  return async (input) => {
    if (!batch) {
      const inputs: Input[] = [];
      const outputs = setImmediate().then(() => {
        batch = undefined;
        return runBatch(inputs);
      });
      batch = { inputs, outputs };
    }
    const index = batch.inputs.push(input) - 1;
    return (await batch.outputs)[index] as Output;
  };
}
