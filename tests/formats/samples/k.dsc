belief network "K"
node A { type : discrete [ 2 ] = { "yes", "no" }; position : (0, 0); }
node B { type : discrete [ 3 ] = { "lo", "mid", "hi" }; position : (100, 0); }
node C { type : discrete [ 2 ] = { "on", "off" }; position : (50, 80); }
probability ( A ) { 0.2, 0.8; }
probability ( B ) { 0.5, 0.3, 0.2; }
probability ( C | A, B ) {
  (0, 0) : 0.9, 0.1;
  (1, 0) : 0.4, 0.6;
  (0, 1) : 0.8, 0.2;
  (1, 1) : 0.3, 0.7;
  (0, 2) : 0.6, 0.4;
  default : 0.1, 0.9;
}
