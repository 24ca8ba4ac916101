import { sendMutation } from '../../api/client';
import { graphql, type VariablesOf } from '../../api/graphql';

const StartRun = graphql(`
  mutation StartRun(
    $alignmentId: ID!
    $method: Method! = SOFT_PCG
    $device: Device! = AUTO
    $options: RunOptions
    $requestId: String
  ) {
    result: startRun(alignmentId: $alignmentId, method: $method, device: $device, options: $options, requestId: $requestId) {
      ... on Run { id }
      ... on Error { code message }
    }
  }
`);

/** Returns the run's id. */
export async function startRun(variables: VariablesOf<typeof StartRun>): Promise<string> {
  return (await sendMutation(StartRun, variables)).id;
}
