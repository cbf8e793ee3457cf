/** The fixed part of a dashboard. Nothing from a log is ever put into it. */
export const MARKUP = `
<header class="masthead">
  <slot name="logo"></slot>
  <div class="titles">
    <h1 id="title">Skerry</h1>
    <p id="subtitle">Waiting for a run…</p>
  </div>
  <span id="state" class="pill" role="status">Connecting</span>
  <div class="tools">
    <label id="run-choice" hidden>Run <select id="run"></select></label>
    <button type="button" id="save-csv" aria-label="Download the figures as CSV">↓ CSV</button>
    <button type="button" id="save-log" aria-label="Download the log as JSON Lines">↓ Log</button>
    <slot></slot>
  </div>
</header>

<section id="playback" class="playback" aria-label="Controls" hidden>
  <div id="controls" class="group">
    <button type="button" id="pause" class="primary" aria-keyshortcuts="P">Pause</button>
    <button type="button" id="step" aria-keyshortcuts="N">Step</button>
    <button type="button" id="stop">Stop</button>
    <select id="pace" aria-label="Speed, in generations a second">
      <option value="">Full speed</option>
      <option value="30">30 a second</option>
      <option value="10">10 a second</option>
      <option value="3">3 a second</option>
      <option value="1">1 a second</option>
    </select>
  </div>
  <input id="slider" type="range" aria-label="Generation shown">
  <div class="group">
    <button type="button" id="replay">Replay</button>
    <button type="button" id="latest">Latest</button>
  </div>
</section>

<div id="main" hidden>
  <ul id="notices" class="notices" aria-live="polite"></ul>
  <dl class="figures">
    <div><dt>Generation</dt><dd><span id="generation"></span> <small id="generations"></small></dd></div>
    <div><dt>Best so far</dt><dd><span id="best"></span> <small id="best-since"></small></dd></div>
    <div><dt>Evaluations</dt><dd><span id="evaluations"></span> <small id="seconds"></small></dd></div>
  </dl>

  <div class="stage">
    <section id="grid-card" class="card wide">
      <header>
        <h2>The grid</h2>
        <select id="layer" aria-label="Colour the grid by">
          <option value="fitness">by fitness</option>
          <option value="genotype">by genotype</option>
        </select>
      </header>
      <p id="grid-note" class="note"></p>
      <div class="picture"><canvas id="heat-map" role="img" aria-label="Heat map of the grid"></canvas></div>
      <div id="ramp-row" class="ramp">
        <span id="ramp-low"></span><span id="ramp"></span><span id="ramp-high"></span>
      </div>
    </section>
    <section id="islands-card" class="card">
      <header><h2>The islands</h2></header>
      <p id="islands-note" class="note"></p>
      <div class="picture">
        <svg id="topology" viewBox="-200 -170 400 340" role="img" aria-label="Islands and their migrants"></svg>
        <div id="migrants"></div>
      </div>
    </section>
    <section id="portrait-card" class="card">
      <header><h2>What the best does</h2></header>
      <p id="portrait-note" class="note"></p>
      <div class="picture"><canvas id="portrait" role="img" aria-labelledby="portrait-note"></canvas></div>
      <ul id="portrait-key" class="key"></ul>
    </section>
    <div id="progress" class="progress"></div>
  </div>

  <div class="heading">
    <h2>Diversity</h2>
    <ul id="key" class="key"></ul>
    <label id="demes-choice"><input type="checkbox" id="by-deme" checked> By deme</label>
    <label id="overlay-choice"><input type="checkbox" id="overlay" checked> Overlay runs</label>
  </div>
  <p id="charts-note" class="note"></p>
  <div id="measures" class="measures"></div>

  <section id="program-card" class="card">
    <header>
      <h2>The best program</h2>
      <button type="button" id="unfold" class="quiet">Unfold more</button>
    </header>
    <p id="program-note" class="note"></p>
    <div class="program">
      <pre id="program-text" class="scroller"></pre>
      <div id="tree-frame" class="scroller">
        <svg id="tree" role="img" aria-label="The best program as a tree"></svg>
      </div>
    </div>
  </section>

  <section class="card">
    <header><h2>Actors</h2></header>
    <p id="actors-note" class="note"></p>
    <ul id="actors" class="actors scroller"></ul>
  </section>
</div>
`;
