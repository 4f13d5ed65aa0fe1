// Made-up records. None describes a real study.

export const EXAMPLES = [
  {
    name: "Plain text",
    title: "Collaborative filtering with graph neural networks",
    abstract:
      "Recommender systems serve new users badly, because collaborative filtering has no " +
      "ratings to learn from. We link users and items through a knowledge graph and train a " +
      "graph neural network to pass preferences along its edges. On three public data sets of " +
      "implicit feedback, the method ranks items better than matrix factorization after only " +
      "two clicks, and the paths that it follows explain each recommendation.",
  },
  {
    name: "JATS",
    title: "Gut microbiota and insulin resistance in type 2 diabetes",
    abstract:
      "<jats:title>Abstract</jats:title><jats:p>BACKGROUND: The gut microbiota may contribute " +
      "to insulin resistance. METHODS: We gave dietary fibre or placebo to 120 adults with type " +
      "2 diabetes for twelve weeks. RESULTS: Fibre raised short-chain fatty acids and the " +
      "abundance of <jats:italic>Akkermansia muciniphila</jats:italic>, and insulin resistance " +
      "fell (p &lt; 0.05).</jats:p>",
  },
  {
    name: "LaTeX",
    title: 'A finite element method for the nonlinear Schr{\\"o}dinger equation',
    abstract:
      'We discretise the nonlinear Schr{\\"o}dinger equation with a \\emph{finite element ' +
      "method} in space and the Crank--Nicolson scheme in time. The scheme conserves mass and " +
      "energy. We prove error estimates of order $\\mathcal{O}(h^2)$ and confirm them by " +
      "numerical experiments with adaptive mesh refinement.",
  },
  {
    name: "Title only",
    title: "Query expansion for cross-language information retrieval in digital libraries",
    abstract: "",
  },
];
