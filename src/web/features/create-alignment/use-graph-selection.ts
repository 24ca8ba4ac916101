import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { nanoid } from 'nanoid';
import { sendMutation } from '../../api/client';
import { graphql, type VariablesOf } from '../../api/graphql';
import { deleteGraph } from '../../api/graphs';
import { refetchActiveQueries } from '../../api/query-client';
import { updateSearchParameters, useSearchParameters } from '../../components/urls';

const ImportGraph = graphql(`
  mutation ImportGraph(
    $files: [File!]!
    $format: GraphFormat
    $idColumn: String
    $sheet: String
    $encoding: String
    $requestId: String!
  ) {
    result: importGraph(
      files: $files
      format: $format
      idColumn: $idColumn
      sheet: $sheet
      encoding: $encoding
      requestId: $requestId
    ) {
      ... on Graph { id }
      ... on Error { code message }
    }
  }
`);
type ImportVariables = VariablesOf<typeof ImportGraph>;
export type ImportOptions = Omit<ImportVariables, 'files' | 'requestId'>;

/** The graph on one side of a new alignment. The selection is in the URL, so it survives a reload. */
export interface GraphSelection {
  readonly graphId: string | null;
  /** The name property that the user selected, if the server detected none. */
  readonly nameProperty: string | null;
  readonly upload: UseMutationResult<string, Error, ImportVariables>;
  readonly importFiles: (files: File[], options?: ImportOptions) => void;
  readonly selectGraph: (graphId: string | null) => void;
  readonly selectNameProperty: (property: string | null) => void;
}

export function useGraphSelection(side: 'left' | 'right'): GraphSelection {
  const parameters = useSearchParameters();
  const namesParameter = `${side}Names`;
  const setGraphParameter = (id: string | null): void => updateSearchParameters({ [side]: id, [namesParameter]: null });
  const upload = useMutation({
    mutationFn: async (variables: ImportVariables) => (await sendMutation(ImportGraph, variables)).id,
  });
  const selectGraph = (id: string | null): void => {
    upload.reset();
    setGraphParameter(id);
  };
  const importFiles: GraphSelection['importFiles'] = (files, options) => {
    const replacedGraphId = files === upload.variables?.files ? upload.data : undefined;
    const onSuccess = (id: string): void => {
      setGraphParameter(id);
      // The server rejects the deletion if an alignment uses the graph by now.
      const isStillSelected =
        replacedGraphId && [...new URLSearchParams(location.search).values()].includes(replacedGraphId);
      if (replacedGraphId && !isStillSelected) deleteGraph(replacedGraphId).then(refetchActiveQueries, () => undefined);
    };
    setGraphParameter(null);
    upload.mutate({ files, ...options, requestId: nanoid() }, { onSuccess });
  };
  const selectNameProperty: GraphSelection['selectNameProperty'] = (property) =>
    updateSearchParameters({ [namesParameter]: property });
  return {
    graphId: parameters.get(side),
    nameProperty: parameters.get(namesParameter),
    upload,
    importFiles,
    selectGraph,
    selectNameProperty,
  };
}
