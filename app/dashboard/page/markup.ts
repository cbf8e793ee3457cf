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
    <button type="button" id="steer" aria-expanded="false" aria-controls="steering-card">Steer</button>
    <select id="pace" aria-label="Speed, in generations a second">
      <option value="">Full speed</option>
      <option value="30">30 a second</option>
      <option value="10">10 a second</option>
      <option value="3">3 a second</option>
      <option value="1">1 a second</option>
    </select>
  </div>
  <input id="slider" type="range" aria-label="Generation shown">
  <span id="slider-value" aria-hidden="true"></span>
  <div class="group">
    <button type="button" id="replay">Replay</button>
    <button type="button" id="latest">Latest</button>
  </div>
</section>

<p id="trouble" class="notices" role="alert"></p>
<div id="main" hidden>
  <section id="steering-card" class="card" aria-label="Steering" hidden>
    <div class="steering">
      <label>Steer <select id="steer-deme"></select></label>
      <form id="restart-form"><button>Restart</button></form>
      <form id="rate-form">
        <select id="rate-name" aria-label="Rate to change">
          <option value="mutationRate">Mutation rate</option>
          <option value="crossoverRate">Crossover rate</option>
        </select>
        <input id="rate" type="number" min="0" max="1" step="any" value="0.5" required aria-label="New rate">
        <button>Set</button>
      </form>
      <form id="reset-form"><button>Reset rates</button></form>
      <form id="inject-form">
        <textarea id="injected" rows="1" required spellcheck="false" placeholder="A program" aria-label="Program to inject"></textarea>
        <button>Inject</button>
      </form>
    </div>
    <p id="steering-answer" class="note" role="status"></p>
  </section>
  <ul id="notices" class="notices" aria-live="polite"></ul>
  <div class="heading">
  <dl class="figures">
    <div><dt>Generation</dt><dd><span id="generation"></span> <small id="generations"></small></dd></div>
    <div><dt id="best-title"></dt><dd><span id="best"></span> <small id="best-since"></small></dd></div>
    <div><dt>Evaluations</dt><dd><span id="evaluations"></span> <small id="seconds"></small></dd></div>
  </dl>
  <div class="tools">
    <label id="demes-choice"><input type="checkbox" id="by-deme"> By deme</label>
    <label id="overlay-choice"><input type="checkbox" id="overlay"> Overlay runs</label>
    <button type="button" id="zoom-all"></button>
    <button type="button" id="zoom-in" aria-keyshortcuts="+">Zoom in</button>
    <button type="button" id="zoom-out" aria-keyshortcuts="-">Zoom out</button>
  </div>
  </div>
  <ul id="key" class="key"></ul>
  <p id="charts-note" class="note"></p>
  <div id="enlarged"></div>

  <div class="stage">
    <section id="formula-card" class="card answer">
      <header><h2>The formula</h2></header>
      <p id="formula"></p>
      <p id="formula-note" class="note"></p>
      <div id="formula-front" class="scroller listing">
        <table>
          <caption>The front: each formula fits better than all smaller ones</caption>
          <thead><tr><th>Size</th><th>Training R²</th><th>Held-out R²</th><th>Formula</th></tr></thead>
          <tbody id="formula-rows"></tbody>
        </table>
      </div>
    </section>
    <section id="front-card" class="card wide answer">
      <header>
        <h2>The Pareto front</h2>
        <select id="front-x" aria-label="The objective across"></select>
        <select id="front-y" aria-label="The objective upwards"></select>
      </header>
      <p id="front-note" class="note"></p>
      <div class="picture"><canvas id="front" role="img" aria-labelledby="front-note"></canvas></div>
    </section>
    <section id="archive-card" class="card wide answer">
      <header><h2>The archive</h2></header>
      <p id="archive-note" class="note"></p>
      <div class="picture"><canvas id="archive" role="img" aria-labelledby="archive-note"></canvas></div>
      <div id="archive-ramp" class="ramp"></div>
      <p id="elite" class="note scroller" role="status"></p>
    </section>
    <section id="grid-card" class="card wide">
      <header>
        <h2>The grid</h2>
        <select id="layer" aria-label="Colour the grid by">
          <option value="fitness">by fitness</option>
          <option value="genotype">by genotype</option>
        </select>
      </header>
      <p id="grid-note" class="note"></p>
      <div class="picture">
        <canvas id="heat-map" role="img" aria-label="Heat map of the grid"></canvas>
        <button type="button" id="grid-nearest" hidden></button>
      </div>
      <div id="grid-ramp" class="ramp"></div>
    </section>
    <section id="island-map-card" class="card wide">
      <header>
        <h2>Islands by generation</h2>
        <select id="island-measure" aria-label="Colour the islands by"></select>
      </header>
      <p id="island-map-note" class="note"></p>
      <div class="picture">
        <canvas id="island-map" role="img" tabindex="0"
          aria-label="A row of colours for each island. The arrow keys pick a generation and a deme."></canvas>
      </div>
      <div id="island-ramp" class="ramp"></div>
    </section>
    <section id="portrait-card" class="card">
      <header><h2 id="portrait-title"></h2></header>
      <p id="portrait-note" class="note"></p>
      <div class="picture"><canvas id="portrait" role="img" aria-labelledby="portrait-note"></canvas></div>
      <ul id="portrait-key" class="key"></ul>
    </section>
    <div id="progress" class="progress"></div>
  </div>

  <section id="members-card" class="card">
    <header><h2>The front's programs</h2></header>
    <p id="members-note" class="note"></p>
    <div class="scroller listing"><table id="members"></table></div>
  </section>

  <h2 class="heading">Diversity</h2>
  <p id="measures-note" class="note"></p>
  <div id="measures" class="measures"></div>

  <div class="stage">
    <section id="islands-card" class="card">
      <header><h2>Migration</h2></header>
      <p id="islands-note" class="note"></p>
      <div class="picture">
        <svg id="topology" viewBox="-200 -170 400 340" role="img" aria-label="Islands and their migrants"></svg>
        <div id="migrants"></div>
      </div>
    </section>
    <section id="commands-card" class="card">
      <header><h2>Commands</h2></header>
      <p id="commands-note" class="note"></p>
      <ul id="commands" class="tiles scroller"></ul>
    </section>
    <section class="card wide">
      <header><h2>Actors</h2></header>
      <p id="actors-note" class="note"></p>
      <ul id="actors" class="tiles scroller"></ul>
    </section>
  </div>

  <section id="program-card" class="card">
    <header>
      <h2 id="program-title"></h2>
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

  <details class="card">
    <summary>Settings</summary>
    <ul id="settings" class="key"></ul>
  </details>
</div>
`;
